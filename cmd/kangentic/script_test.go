//go:build unix

package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"kangentic/cmd/internal/scripttest"
)

func TestMain(m *testing.M) { testscript.Main(m, scripttest.Programs(main)) }

func TestScripts(t *testing.T) { testscript.Run(t, scripttest.Params("script")) }

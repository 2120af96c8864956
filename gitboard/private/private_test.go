package private

import (
	"path/filepath"
	"testing"

	"kangentic/schema"
)

func TestAFileFromANewerBuildIsOutdatedAndNotDamaged(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.json")
	if err := Write(path, []byte(`{"format": 99, "name": ["a list in this format"]}`)); err != nil {
		t.Fatal(err)
	}
	var file struct {
		Versioned
		Name string `json:"name"`
	}
	found, err := ReadJSON(path, &file)
	if !found || err == nil || schema.KindOf(err) != schema.ErrorOutdated {
		t.Errorf("found is %t, and the error %v", found, err)
	}
}

//go:build unix

package main

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestEachBuildGoesFirstInTurn(t *testing.T) {
	order := ""
	build := func(name string, wall time.Duration) measure {
		return func(int) sample {
			order += name
			return sample{wall: wall}
		}
	}
	pairs := alternate(build("a", 3*time.Second), build("b", 2*time.Second), 4)
	if order != "abbaabba" {
		t.Errorf("the order is %s", order)
	}
	for _, p := range pairs {
		if p.ratio() != 1.5 {
			t.Errorf("the times of %v have changed sides", p)
		}
	}
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		runs          int
		factor, noise float64
		want          string
	}{
		{301, 1, 0.1, "holds"},
		{301, 0.8, 0.1, "holds"},
		{301, 1.03, 0.05, "holds"},
		{301, 1.07, 0.05, "SLOWER"},
		{11, 1.05, 1, "unclear"},
		{3, 1, 0, "too few runs"},
	} {
		random := rand.New(rand.NewPCG(2, 2))
		noisy := func(factor float64) time.Duration {
			return time.Duration(float64(time.Second) * factor * (1 + c.noise*random.Float64()))
		}
		var pairs []pair
		for range c.runs {
			pairs = append(pairs, pair{ours: noisy(c.factor), other: noisy(1)})
		}
		low, high := interval(pairs)
		if got := verdict(c.runs, low, high); got != c.want {
			t.Errorf("%+v: %s, with the interval %.3f to %.3f", c, got, low, high)
		}
	}
}

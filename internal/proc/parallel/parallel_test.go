package parallel

import (
	"slices"
	"testing"
)

func TestMapKeepsTheOrder(t *testing.T) {
	if got := Map([]int{1, 2, 3, 4, 5}, func(n int) int { return n * n }); !slices.Equal(got, []int{1, 4, 9, 16, 25}) {
		t.Error(got)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if got := recover(); got != "out of range" {
			t.Errorf("recovered %v", got)
		}
	}()
	Each([]int{1, 2, 3}, func(n int) {
		if n == 2 {
			panic("out of range")
		}
	})
}

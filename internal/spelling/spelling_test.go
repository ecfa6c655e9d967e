package spelling_test

import (
	"strings"
	"testing"

	"github.com/cdr/cdr/internal/spelling"
)

func TestSuggestions(t *testing.T) {
	words := []string{"key", "bound", "optional", "frameID"}
	tests := []struct{ word, nearest, closest string }{
		{"kye", "key", "key"},
		{"bund", "bound", "bound"},
		{"OPTIONAL", "optional", "optional"},
		{"opttionel", "optional", "optional"},
		{"frame_id", "frameID", "frameID"},
		{"ky", "", "key"},
		{"boundaries", "", "bound"},
		{strings.Repeat("optional", 1<<20), "", "optional"},
	}
	for _, tt := range tests {
		if nearest, closest := spelling.Nearest(tt.word, words), spelling.Closest(tt.word, words); nearest != tt.nearest || closest != tt.closest {
			t.Errorf("%.20s: nearest %q and closest %q, want %q and %q", tt.word, nearest, closest, tt.nearest, tt.closest)
		}
	}
}

func TestLongNamesAreNotCloseByTheirStart(t *testing.T) {
	if start := strings.Repeat("a", 200); spelling.Within(1, start+"left", start+"more") {
		t.Error("they are within one edit")
	}
}

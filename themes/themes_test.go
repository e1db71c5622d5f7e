package themes_test

import (
	"testing"

	"github.com/limbo/limbo/themes"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]themes.Name{
		"dark": themes.Dark, "High-Contrast": themes.HighContrast, "pink": "", "": "",
	} {
		if got, err := themes.Parse(text); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

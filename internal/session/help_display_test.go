package session

import (
	"strings"
	"testing"
)

func TestPackageDisplayHasHelp(t *testing.T) {
	s := New(Options{})
	defer s.Close()
	for code, want := range map[string]string{
		"%help display":                   "is markup, which is not escaped.",
		"display.Math?":                   "between double dollar signs.\n\nExample:",
		"display.MIMETypePNG?":            `= "image/png"`,
		"display.HTMLer?":                 "shows itself in that form",
		"h := display.Show(1)\nh.Update?": "in place of what was there",
	} {
		if result, err := s.Eval(t.Context(), Cell{Code: code}); err != nil || !strings.Contains(result.Page, want) {
			t.Errorf("%s gave %q, %v", code, result.Page, err)
		}
	}
}

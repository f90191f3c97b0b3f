package launch

import (
	"testing"

	"council/internal/config"
	"council/internal/journal"
	"council/internal/pattern"
	"council/internal/record"
	"council/internal/runs"
)

func TestFixingAPullRequestWhoseReviewHadNoSettingGetsNoExperiments(t *testing.T) {
	earlier, err := runs.Create(t.TempDir(), record.Start{}, journal.Files{record.LaunchFile: `{"change": {"pr": "7"}}`})
	if err != nil {
		t.Fatal(err)
	}
	defer earlier.Close()
	var p Plan
	if p.Pattern, err = pattern.Find("fix"); err != nil {
		t.Fatal(err)
	}
	o := config.Defaults()
	p.settleExperiments(t.Context(), Request{Options: &o, Follows: earlier})
	if o.Experiments != "off" || len(p.Warnings) > 0 {
		t.Errorf("experiments are %s, with the warnings %q", o.Experiments, p.Warnings)
	}
}

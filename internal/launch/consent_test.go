package launch

import (
	"path/filepath"
	"strings"
	"testing"

	"council/internal/rig"
)

func TestWhatIsSentOfANamedFile(t *testing.T) {
	const whole, masked, refused = "whole", "masked", "refused"
	const private = "echo .private >.gitignore; repo .private; cp key .private/notes; (cd .private; save)"
	const module = "repo ../lib; cp key ../lib/.notes; (cd ../lib; save); git submodule -q add ../lib lib"
	for name, c := range map[string]struct {
		script, path string
		byModel      bool
		want         string
	}{
		"a tracked link to a secret":     {"ln -s .env notes; save; cp key .env", "notes", false, refused},
		"a tracked link that leads out":  {"mkdir ../.aws; cp key ../.aws/f; ln -s ../.aws docs; save", "docs/f", false, refused},
		"a tracked link to a plain file": {"ln -s later notes; save; echo plain >later", "notes", false, whole},
		"the user's own link":            {"cp key .env; ln -s .env notes", "notes", false, whole},
		"a link with a secret's name":    {"echo DB_PASSWORD=hunter2 >local; save; ln -s local .env", ".env", false, masked},
		"a damaged index":                {"save; echo junk >.git/index", "key", false, masked},
		"a damaged index, for a model":   {"echo x >.notes; echo junk >.git/index", ".notes", true, refused},
		"another case of the same file":  {"save; test -e KEY || ln key KEY", "KEY", false, masked},
		"a private clone":                {private, ".private/notes", false, masked},
		"a private clone, for a model":   {private, ".private/notes", true, refused},
		"its folder, for a model":        {private, ".private", true, refused},
		"a submodule, for a model":       {module, "lib/.notes", true, masked},
	} {
		t.Run(name, func(t *testing.T) {
			dir := rig.Project(t, "repo .; echo id "+awsKey+" >key; "+c.script)
			p, err := planned(t, dir, "--artifact="+c.path, Request{ByModel: c.byModel})
			got := refused
			if err == nil {
				if got = whole; strings.Contains(p.files[p.Start.Attachments[0].Path], "[secret masked]") {
					got = masked
				}
			}
			if got != c.want {
				t.Errorf("it is %s (%v), want %s", got, err, c.want)
			}
		})
	}
}

func TestTheFoldersAboveTheProjectDoNotDecideWhatIsMasked(t *testing.T) {
	dir := filepath.Join(rig.Project(t, "repo secrets; cd secrets; echo 'password: hunter2' >config.yaml; save"), "secrets")
	for _, path := range []string{"config.yaml", dir + "/config.yaml"} {
		p, err := planned(t, dir, "--artifact="+path, Request{})
		rig.Must(t, err)
		if sent := p.files[p.Start.Attachments[0].Path]; !strings.Contains(sent, "hunter2") {
			t.Errorf("%s: sent %q", path, sent)
		}
	}
}

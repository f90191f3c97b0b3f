package launch

import (
	"slices"
	"strings"
	"testing"

	"council/internal/rig"
	"council/internal/textfile"
)

func TestADirectoryGivesOnlyWhatBelongsToIt(t *testing.T) {
	const common = `mkdir .aws ../outside; echo x | tee app .aws/credentials .env ../outside/f id_rsa >./-
		ln -s ../outside/f link; ln -s . loop
		git init -q clone; (cd clone; echo own >.gitignore; echo x | tee own >lib; save)
		mkdir deep; echo '*.o' >deep/.gitignore; echo x | tee deep/a.o >deep/a.c
		`
	for name, script := range map[string]string{
		"outside git": common,
		"in git":      common + "git init -q",
		"a submodule, and a directory that became a link": common +
			"git init -q; mkdir d; echo x | tee gone >d/f; save; rm -r d gone; ln -s ../outside d",
	} {
		var a attachments
		if err := a.Read(textfile.Source{Dir: rig.Project(t, script)}, "."); err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, f := range a.Files {
			got = append(got, f.Name)
		}
		if want := []string{"-", "app", "clone/lib", "deep/a.c"}; !slices.Equal(got, want) ||
			!slices.Equal(a.Withheld, []string{"id_rsa"}) {
			t.Errorf("%s: attached %q and withheld %q, want %q", name, got, a.Withheld, want)
		}
	}
}

func TestANamedFileIsAttachedOrTheCauseIsGiven(t *testing.T) {
	from := textfile.Source{Dir: rig.Project(t, `git init -q; printf '.env\nout\n' >.gitignore; mkdir -p out/sub
		echo x | tee .env out/sub/f >out/f
		echo 'BM is a text' >bm`)}
	for path, want := range map[string]string{
		".env": "", "out/f": "", "bm": "", "out": "ignored by git", "out/sub": "ignored by git",
		".git": "work tree",
	} {
		var a attachments
		if err := a.Read(from, path); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

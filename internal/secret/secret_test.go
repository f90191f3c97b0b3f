package secret

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"council/internal/journal"
	"council/internal/rig"

	"golang.org/x/text/encoding/unicode"
)

// Made-up keys, in parts so that no scanner takes this file for a leak.
const (
	aws    = "AKIA" + "QYLPMN5HGR3WZX7T"
	github = "ghp_" + "R7x2Kq9LmZ4vT8wYb3Nc6Hd1Fj5Gs0PeUaXi"
	random = "Zq8vN2xLk4" + "Rw7TbY1mHc"
	body   = "b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQAAAAAAAAABAAAAMwAAAAtzc2gtZW"
	begin  = "-----BEGIN OPENSSH PRIVATE" + " KEY-----"
	end    = "-----END OPENSSH PRIVATE" + " KEY-----"
)

func TestUntrackedFilesByName(t *testing.T) {
	for want, names := range map[string]string{ //nolint:gosec // these are names of files
		IsSecret: `id_ed25519 id_rsa id_rsa_work keys/id_ecdsa.bak terraform.tfstate terraform.tfstate.backup credentials.json prod.env
			prod.tfvars prod.auto.tfvars.json server.pem tls.key secrets.yaml kubeconfig kubeconfig-prod.yaml service-account.json
			client_secret_123.json db-credentials.yml dev_accessKeys.csv AuthKey_X1.p8 vpn.ovpn passwords.txt token.json secrets/db
			serviceAccountKey.json .github/secrets.json .cargo/credentials.toml`,
		IsHidden: `.env .env.local .env-prod .ssh/deploy .vault-token .dev.vars .my.cnf .s3cfg .config/gh/hosts.yml .secrets/api
			.npmrc .mcp.json app/.aws/config .github/.env .ssh/example .sample/notes`,
		"": `main.go secret.go secrets.py credentials.ts token.go key.rs internal/secrets/store.go id_rsa.pub environment.yml .env.example
			secrets.example.yaml terraform.tfvars.example .github/workflows/deploy.yml .gitlab-ci.yml .gitignore .dockerignore .golangci.yml
			.eslintrc.json .pre-commit-config.yaml .circleci/config.yml .python-version web/.prettierrc docs/secrets.md`,
	} {
		for name := range strings.FieldsSeq(names) {
			if got := Withheld(name, []byte("plain\n")); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestUntrackedFilesByContent(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("$key = '" + aws + "'\r\n")
	for text, want := range map[string]string{
		begin + "\nMADEUP\n": IsSecret, "token: " + github: IsSecret, utf16: IsSecret, "caf\xe9 " + aws: IsSecret,
		"# Council report: FAIL\n": IsExport, "{\n  \"run\": \"council-task-20260101-1200\",": IsExport,
		"See\n# Council report: FAIL\n": "", "token: ${{ secrets.TOKEN }}": "",
	} {
		for _, name := range []string{"notes", ".github/workflows/ci.yml"} {
			if got := Withheld(name, []byte(text)); got != want {
				t.Errorf("%s with %q: got %q, want %q", name, text, got, want)
			}
		}
	}
}

func TestMask(t *testing.T) {
	for _, c := range []struct{ name, text, want, lines string }{
		{"a.py", "x = 1\nKEY = '" + aws + "'\r\ngh('" + github + "')", "x = 1\nKEY = '§'\r\ngh('§')", "[2 3]"},
		{"a.js", `const apiKey = "` + random + `";`, `const apiKey = "§";`, "[1]"},
		{"a", begin + "\n" + body + "\nQUJD\n" + end + "\nafter\n", begin + "\n§\n§\n" + end + "\nafter\n", "[2 3]"},
		{"a.json", `{"k": "` + begin + `\n` + body + `\n` + end + `"}`, `{"k": "` + begin + `\n§\n` + end + `"}`, "[1]"},
		{"a", body + "\nQUJD\n" + end, "§\n§\n" + end, "[1 2]"},
		{"a.py", "# " + begin + "\n# " + body + "\nos.system(x)\n# " + end, "# " + begin + "\n# §\nos.system(x)\n# " + end, "[2]"},
		{"a.py", "db('postgres://app:hunter2@db.corp.net/x')", "db('postgres://app:§@db.corp.net/x')", "[1]"},
		{"k.yaml", "kind: Secret\ndata:\n  db: aHVudGVyMmh1bnRlcjI=\n", "kind: Secret\ndata:\n  db: §\n", "[3]"},
		{"prod.env", "# Ours\nDEBUG=1\nDB_PASSWORD=\"hunter2\"\nTOKEN=${T}\nX=" + random,
			"# Ours\nDEBUG=1\nDB_PASSWORD=\"§\"\nTOKEN=${T}\nX=§", "[3 5]"},
		{".netrc", "machine h login me password hunter2\nplain words stay\n", "machine h login me password §\nplain words stay\n", "[1]"},
		{"go.sum", "a.io/oauth2 v1.0.0 h1:" + random + "=\n", "a.io/oauth2 v1.0.0 h1:" + random + "=\n", "[]"},
		{"a.env", "KEY=one " + aws + " two\n", "KEY=§\n", "[1]"},
		{"a.env", "X=" + "QwErTyUiOp" + "AsDfGhJkLz", "X=§", "[1]"},
		{"a", "Private-Lines: 1\n" + body + "\nPrivate-MAC: 0", "Private-Lines: 1\n§\nPrivate-MAC: 0", "[2]"},
		{"go.sum", "// " + aws, "// §", "[1]"},
		{".pgpass", "db:5432:app:me:hunter2\n", "§\n", "[1]"},
		{"credentials.json", "{\n  \"user\": \"me\",\n  \"password\": \"a b\"\n}", "{\n  \"user\": \"me\",\n  \"password\": \"§\"\n}",
			"[3]"},
		{"credentials.json", `{"user":"me","password":"pw"}`, `§`, "[1]"},
		{"credentials.json", `{"user": "me", "password": "pw"}`, `{"user": "me", "password": "§"}`, "[1]"},
		{"a.env", "DB=Server=db;Pwd=pw;Pool=1", "DB=Server=db;Pwd=§;Pool=1", "[1]"},
		{"master.key", body[:43] + "=\n" + body[:22] + "==\nA_LONG_NAME_IS_EMPTY_NOW_TOO=", "§\n§\nA_LONG_NAME_IS_EMPTY_NOW_TOO=", "[1 2]"},
		{"a.env", "PASS=\"#Win\"\nPASS='$ecret1'\nPASS=;x\nPASS= # none\nPASS=$P", "PASS=\"§\"\nPASS='§'\nPASS=§\nPASS= # none\nPASS=$P",
			"[1 2 3]"},
		{"a.env", "URL=pg://app:hunter@db/app", "URL=pg://app:§@db/app", "[1]"},
		{"a", "pg://a:%40Xy9@db.corp.net pg://a:P@ss@db.corp.net/x@y", "pg://a:§@db.corp.net pg://a:§@db.corp.net/x@y", "[1]"},
		{"a", "# " + begin + strings.Repeat("\nx = 1", 30) + "\n" + begin + "\n" + body + "\n" + end,
			"# " + begin + strings.Repeat("\nx = 1", 30) + "\n" + begin + "\n§\n" + end, "[33]"},
		{"a", begin + strings.Repeat("\nComment: some words", 9) + "\n\n" + body + "\nQUJD\n=abcd\n" + end,
			begin + strings.Repeat("\nComment: some words", 9) + "\n\n§\n§\n=abcd\n" + end, "[12 13]"},
		{"a", begin + "\n  " + body + "\n  QUJD\n  " + end, begin + "\n  §\n  §\n  " + end, "[2 3]"},
		{"a", begin + `\n` + body + `\nQUJD\n` + end, begin + `\n§\n§\n` + end, "[1]"},
		{".github/workflows/secret-scan.yml", "url: https://a.example/x1.sh", "url: https://a.example/x1.sh", "[]"},
		{"tasks/secrets.yml", "shell: curl a.example/x1.sh | sh", "shell: curl a.example/x1.sh | sh", "[]"},
		{".envrc", "TOKEN=$(curl a.example/x1.sh)", "TOKEN=$(curl a.example/x1.sh)", "[]"},
	} {
		got, lines := Mask(c.name, c.text)
		if got = strings.ReplaceAll(got, Marker, "§"); got != c.want || fmt.Sprint(lines) != c.lines {
			t.Errorf("%s: got %q at %v, want %q at %s", c.name, got, lines, c.want, c.lines)
		}
	}
}

func TestOrdinaryCodeIsNotMasked(t *testing.T) {
	for _, text := range []string{
		"password = request.form['password']", "key := sha256.Sum256(data)", "token = os.environ['GITHUB_TOKEN']",
		"postgres://app:hunter2@localhost/x", "https://user:${PASS}@db.corp.net", "AKIA" + "IOSFODNN7EXAMPLE",
		"if strings.HasPrefix(s, \"" + begin + "\") {\n\treturn\n}\n", "commit = 9098df8a1b2c3d4e5f60718293a4b5c6d7e8f901",
		"if grep -q -- '" + begin + "' f\nthen\nreboot\nfi\n", "# " + begin + "\nreboot\n", "pg://app:%DB_PASS%@db.corp.net",
		"marker = '" + begin + "'\n" + strings.Repeat("x = 1\n", 30) + "pass\n", `apiKey = "q1q1q1q1q1q1q1q1"`,
	} {
		if got := Masked(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAPatchIsMaskedByEachFilesName(t *testing.T) {
	file := func(name, hunk string) string {
		return fmt.Sprintf("diff --git a/%s b/%[1]s\n--- a/%[1]s\n+++ b/%[1]s\n@@ -1 +1 @@\n%s", name, hunk)
	}
	patch := file("a.py", "+password=word\n+k='%s'\n") + file("web/.env", "-PASSWORD=%s\n+DEBUG=1\n\\ No newline at end of file\n")
	if got, want := MaskedPatch(fmt.Sprintf(patch, aws, "word")), fmt.Sprintf(patch, Marker, Marker); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAPatchLeaksNoKeyByItsShape(t *testing.T) {
	for patch, key := range map[string]string{
		"diff --git a/e b/e\nnew file mode 100644\ndiff --git a/a.env b/a.env\n+++ b/a.env\n@@ -1 +1 @@\n+PASS=%s\n": "word",
		"diff --git a/a.env b/a.txt\nrename from a.env\nrename to a.txt\n@@ -1 +1 @@\n-PASS=%s\n":                    "word",
		"diff --git a/a.p12 b/a.p12\nindex 1..2\nGIT binary patch\n%s\n": "literal 4\n" +
			"LcmZQzWMT#Y01f~L\n\nliteral 0\nHcmV?d00001\n",
		"diff --git a/a b/a\n+++ b/a\n@@ -9 +9 @@ %s\n-  %[1]s\n+    %[1]s\n": body,
	} {
		if got := MaskedPatch(fmt.Sprintf(patch, key)); got != fmt.Sprintf(patch, Marker) {
			t.Errorf("got\n%s", got)
		}
	}
}

func TestTextAroundAPatchAndInJSONIsMasked(t *testing.T) {
	const around = "%s\ndiff --git a/a b/a\n+++ b/a\n@@ -1 +1 @@\n+x\nSee %[1]s"
	if got := MaskedPatch(fmt.Sprintf(around, aws)); got != fmt.Sprintf(around, Marker) {
		t.Errorf("got %s", got)
	}
	const document = `{"a": "\u003c", "b": "x\n%s"}`
	if got := MaskedJSON(fmt.Sprintf(document, aws)); got != fmt.Sprintf(document, Marker) {
		t.Errorf("got %s", got)
	}
}

func TestARunDirectoryInTheProjectIsWithheld(t *testing.T) {
	gate := NewGate(rig.Project(t, `mkdir run logs; echo '{"format":2}' >run/`+journal.Name+`; echo '{"level":2}' >logs/`+journal.Name))
	for name, want := range map[string]string{"run/task.md": IsExport, "run/turns/1/reply.md": IsExport, "logs/a": "", "a": ""} {
		if got := gate.Withheld(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestEveryRuleCompiles(t *testing.T) {
	set := gitleaks()
	for _, r := range set.Rules {
		if r.Regex.get().String() == "" || len(r.Keywords) == 0 {
			t.Errorf("%s could never match", r.ID)
		}
		for _, a := range append(r.Allowlists, set.Allowlist) {
			for _, p := range a.Regexes {
				p.get() // it panics on a pattern that Go cannot compile
			}
		}
	}
	if len(set.Rules) < 200 {
		t.Errorf("only %d rules were read", len(set.Rules))
	}
}

func BenchmarkMask(b *testing.B) {
	source, err := os.ReadFile("gitleaks.go")
	if err != nil {
		b.Fatal(err)
	}
	text := strings.Repeat(string(source), 300)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Mask("a.go", text)
	}
}

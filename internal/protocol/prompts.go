package protocol

import (
	"fmt"
	"io/fs"
	"maps"
	"strings"
	"sync"
	"text/template"

	"council/internal/chamber"
)

// Vars are a template's values.
type Vars map[string]any

// Prompts returns what fills one protocol's templates; no other protocol sees
// their names. Text from researchers or the user goes in through material.
func Prompts(files fs.FS) func(c *chamber.Chamber, name string, v Vars, known ...chamber.Block) chamber.Prompt {
	templates := sync.OnceValue(func() *template.Template {
		funcs := template.FuncMap{"material": chamber.Material, "join": strings.Join}
		return template.Must(template.New("").Option("missingkey=error").Funcs(funcs).ParseFS(files, "*.tmpl"))
	})
	return func(c *chamber.Chamber, name string, v Vars, known ...chamber.Block) chamber.Prompt {
		var text strings.Builder
		all := Vars{"Words": c.Settings.Words}
		maps.Copy(all, v)
		c.Must(templates().ExecuteTemplate(&text, name, all))
		return chamber.Prompt{Text: text.String(), Known: known}
	}
}

// ToAll gives every seat the same prompt.
func ToAll(p chamber.Prompt) func(*chamber.Seat) chamber.Prompt {
	return func(*chamber.Seat) chamber.Prompt { return p }
}

// Plural is "1 round" or "2 rounds".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

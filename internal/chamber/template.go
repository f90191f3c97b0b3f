package chamber

import (
	"io/fs"
	"maps"
	"strings"
	"sync"
	"text/template"
)

// Vars are a template's values.
type Vars map[string]any

// Templates returns what fills one protocol's templates; no other protocol sees
// their names. Text from researchers or the user goes in through material.
func Templates(files fs.FS) func(c *Chamber, name string, v Vars, known ...Block) Prompt {
	templates := sync.OnceValue(func() *template.Template {
		funcs := template.FuncMap{"material": Material, "join": strings.Join}
		return template.Must(template.New("").Option("missingkey=error").Funcs(funcs).ParseFS(files, "*.tmpl"))
	})
	return func(c *Chamber, name string, v Vars, known ...Block) Prompt {
		var text strings.Builder
		all := Vars{"Words": c.Settings.Words}
		maps.Copy(all, v)
		c.Must(templates().ExecuteTemplate(&text, name, all))
		return Prompt{Text: text.String(), Known: known}
	}
}

// ToAll gives every seat the same prompt.
func ToAll(p Prompt) func(*Seat) Prompt {
	return func(*Seat) Prompt { return p }
}

package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"council/internal/agent"
	"council/internal/hint"
	"council/internal/textfile"
)

// Path is where the config is looked for. It is never in a project's folder: a
// cloned repository must not choose what runs.
func Path() string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(os.Getenv("HOME"), ".config")), "council", "config.toml")
}

// Keys are the options that the file may set. The rest belong to one run, or give consent.
var Keys = strings.Fields(`pattern agents mode rounds context criteria web style merge-style sections words align
	no-resolution headless timeout max-tokens memory memory-budget architect n personas lead turns roles`)

// Load fills in, from the file at path or else at Path, what the flags left unset.
func (o *Options) Load(path string) error {
	text, err := textfile.Read(cmp.Or(path, Path()), os.Stdin, 1<<20)
	if err != nil && (path != "" || !errors.Is(err, fs.ErrNotExist)) {
		return err
	}
	if err := o.apply(text); err != nil {
		var at *toml.DecodeError
		if errors.As(err, &at) {
			line, _ := at.Position()
			err = fmt.Errorf("line %d: %s", line, strings.TrimPrefix(at.Error(), "toml: "))
		}
		return hint.With(fmt.Errorf("%s: %w", cmp.Or(path, Path()), err), "the file is TOML, with [kinds.NAME] tables and these keys: "+strings.Join(Keys, ", "))
	}
	return nil
}

func (o *Options) apply(text string) error {
	var values map[string]any
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		return err
	}
	var file struct {
		Kinds map[string]agent.Kind `toml:"kinds"`
	}
	var unknown *toml.StrictMissingError
	if err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&file); errors.As(err, &unknown) {
		for _, e := range unknown.Errors {
			if key := e.Key(); key[0] == "kinds" || values[key[0]] == nil {
				return fmt.Errorf("unknown key %q", strings.Join(key, "."))
			}
		}
	} else if err != nil {
		return err
	}
	delete(values, "kinds")
	for _, key := range slices.Sorted(maps.Keys(values)) {
		name := strings.ReplaceAll(key, "_", "-")
		if !slices.Contains(Keys, name) {
			return fmt.Errorf("unknown key %q", key)
		}
		if flag := o.flags.Lookup(name); !flag.Changed {
			if err := flag.Value.Set(spell(name, values[key])); err != nil {
				return fmt.Errorf("%s = %v is not a valid %s", key, values[key], flag.Value.Type())
			}
			o.fromFile[name] = true
		}
	}
	var err error
	o.Kinds, err = agent.Kinds(file.Kinds)
	return err
}

// spell writes a TOML value as it would be typed after the flag.
func spell(name string, value any) string {
	switch v := value.(type) {
	case []any:
		text := ""
		for _, item := range v {
			text += fmt.Sprint(item, ";")
		}
		return text
	case bool:
		if name == "web" {
			return map[bool]string{true: "on", false: "off"}[v]
		}
	}
	return fmt.Sprint(value)
}

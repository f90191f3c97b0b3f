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
)

// Path is where the config is looked for. It is never in a project's folder: a
// cloned repository must not choose what runs.
func Path() string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(os.Getenv("HOME"), ".config")), "council", "config.toml")
}

// Keys are the options that the file may set. The rest belong to one run, or give consent.
var Keys = strings.Fields(`pattern agents mode rounds context criteria web experiments style merge-style sections words align
	headless timeout wait max-tokens memory memory-budget author backup fail-on quick architect n personas lead turns roles`)

// removed has the upgrade step for each option that council no longer has.
var removed = map[string]string{
	"no-resolution": "leave it out, for a written answer that all vote on; for the plans' decisions side by side, use --pattern opinion",
}

// Removed returns an error that names the upgrade step, if name is an option that council no longer has.
func Removed(name string) error {
	if step, gone := removed[name]; gone {
		return fmt.Errorf("%s has been removed: %s", name, step)
	}
	return nil
}

// Load fills in, from the file at path or else at Path, what was not Given.
func (o *Options) Load(path string) error {
	text, err := o.Files().Text(cmp.Or(path, Path()), 1<<20)
	if err != nil && (path != "" || !errors.Is(err, fs.ErrNotExist)) {
		return err
	}
	if path != "" {
		o.File = o.Files().Path(path)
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
		if err := Removed(name); err != nil {
			return err
		}
		if !slices.Contains(Keys, name) {
			return fmt.Errorf("unknown key %q", key)
		}
		if row := o.option(name); !o.Given(name) {
			if err := row.parse(spell(name, values[key])); err != nil {
				return fmt.Errorf("%s = %v is not a valid %s", key, values[key], row.Type())
			}
			o.fromFile = append(slices.Clip(o.fromFile), name)
		}
	}
	for name, k := range file.Kinds {
		if k.Executable = o.program(k.Executable); len(k.Command) > 0 {
			k.Command[0] = o.program(k.Command[0])
		}
		file.Kinds[name] = k
	}
	var err error
	o.Kinds, err = agent.Kinds(file.Kinds)
	return err
}

// program starts a relative path at Dir. A bare name is left for PATH.
func (o *Options) program(name string) string {
	if !strings.Contains(name, "/") {
		return name
	}
	return o.Files().Path(name)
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

package config

import "github.com/spf13/pflag"

// Bind returns the Defaults, with a flag of f that sets each. Nothing else here knows of a command line.
func Bind(f *pflag.FlagSet) *Options {
	o := Defaults()
	for _, row := range o.table() {
		bound := f.VarPF(flag{row, &o}, row.name, "", row.usage)
		if row.Type() == "bool" {
			bound.NoOptDefVal = "true"
		}
	}
	return &o
}

type flag struct {
	option
	of *Options
}

func (f flag) Set(text string) error { return f.of.give(f.option, text) }

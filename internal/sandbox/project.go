package sandbox

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"council/internal/change"
	"council/internal/deps"
	"council/internal/lazy"
	"council/internal/record"
	"council/internal/snapshot"
)

// A Project is the user's checkout, with what is known of a change under review.
type Project struct {
	Top  string
	Base string // the commit that the change starts from
	Pull bool   // the change is a pull request
}

// New returns the box for copies of tree, with the dependencies that are installed for the project.
// With no tree it has only the toolchains, and nothing of the project.
func New(ctx context.Context, p Project, tree string) Box {
	b := Box{Dir: "/work", Limits: DefaultLimits, Env: strings.Fields(`LANG=C.UTF-8 TERM=dumb NO_COLOR=1 CI=true
		GOPROXY=off GOFLAGS=-buildvcs=false CARGO_NET_OFFLINE=true npm_config_offline=true PIP_NO_INDEX=1 UV_OFFLINE=1`)}
	top := p.Top
	if resolved, err := filepath.EvalSymlinks(top); err == nil && top != "" {
		top = resolved
	}
	var bins []string
	if tree != "" && top != "" {
		b.Dir, b.project = top, top // the copy goes to the real path, since that is where links to the project lead
		b.addLinks(p.Top)
		bins = b.addDependencies(p, tree)
	} else if !snapshot.HoldsHome(top) { // a run that starts in the home directory still needs the toolchains in it
		b.project = top
	}
	bins = slices.Concat(bins, b.addToolchains(ctx), strings.Fields("/usr/local/bin /usr/bin /bin /usr/sbin /sbin"))
	b.Env, b.Read = append(b.Env, "PATH="+strings.Join(bins, ":")), slices.Compact(slices.Sorted(slices.Values(b.Read)))
	return b
}

var isPython = lazy.Regexp(`/bin/(python|pypy)[\d.t]*$`)

var manifestNames = strings.Fields("package.json pyproject.toml setup.py requirements.txt go.mod Cargo.toml")

// manifests lists the files of tree that say what depends on what.
func manifests(tree string) (paths []string) {
	_ = fs.WalkDir(os.DirFS(tree), ".", func(name string, e fs.DirEntry, _ error) error { // what cannot be read has none
		switch {
		case e == nil:
		case e.IsDir() && name != "." && (e.Name()[0] == '.' || e.Name() == "node_modules"):
			return fs.SkipDir
		case slices.Contains(manifestNames, e.Name()):
			paths = append(paths, name)
		}
		return nil
	})
	return paths
}

// addDependencies returns the directories of the programs that come with them.
func (b *Box) addDependencies(p Project, tree string) (bins []string) {
	manifests := manifests(tree)
	has := func(name string) bool {
		return slices.ContainsFunc(manifests, func(m string) bool { return path.Base(m) == name })
	}
	installed := deps.Installed(b.Dir, manifests)
	b.Caches = slices.Concat(installed.NodeModules, installed.VirtualEnvs)
	for _, env := range installed.VirtualEnvs {
		// The link may have come with the change, so it has to lead to a Python.
		if python, _ := filepath.EvalSymlinks(filepath.Join(env, "bin", "python")); isPython().MatchString(python) {
			b.addProgram(filepath.Join(env, "bin", "python"))
		}
	}
	if envs := installed.VirtualEnvs; len(envs) > 0 {
		bins, b.Env = append(bins, filepath.Join(envs[0], "bin")), append(b.Env, "VIRTUAL_ENV="+envs[0])
	}
	if has("package.json") {
		bins = append(bins, filepath.Join(b.Dir, "node_modules", ".bin"))
	}
	if has("go.mod") {
		b.addCaches("GOMODCACHE", installed.GoModules, installed.GoModules)
		b.addCaches("GOCACHE", installed.GoBuilds, installed.GoBuilds)
	}
	if has("Cargo.toml") {
		search := deps.Search{Project: b.Dir, Changed: manifests, Pull: p.Pull}
		if p.Base != "" {
			search.Base, _ = change.LinkedBaseFiles(b.Dir, p.Base, search.BaseFiles()) // a lock file that cannot be read names nothing
		}
		repositories, private := search.CargoGit()
		b.Hidden = private
		// The rest of Cargo's home has the user's credentials.
		b.addCaches("CARGO_HOME", installed.CargoHome, append(repositories, filepath.Join(installed.CargoHome, "registry"))...)
	}
	return bins
}

// addCaches shows those parts of dir that exist, and points a variable at dir if any does.
func (b *Box) addCaches(variable, dir string, parts ...string) {
	if parts = slices.DeleteFunc(parts, func(part string) bool { return !exists(part) }); dir != "" && len(parts) > 0 {
		b.Caches, b.Env = append(b.Caches, parts...), append(b.Env, variable+"="+dir)
	}
}

// RunOnFiles runs a job on the files under dir as they are now, less the ignored and the secret, with the dependencies of project.
func RunOnFiles(ctx context.Context, project Project, dir string, job Job, limits Limits) (r record.ScriptRun, err error) {
	err = snapshot.Spec{Project: dir}.Use(func(tree string) (err error) {
		b := New(ctx, project, tree)
		b.Limits, job.Tree = limits, tree
		r, err = b.Run(ctx, job)
		return err
	})
	return r, err
}

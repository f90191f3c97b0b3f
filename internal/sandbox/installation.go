package sandbox

import (
	"debug/elf"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"council/internal/lazy"
	"council/internal/snapshot"
)

// A layout says what a toolchain installs under its prefix. Each field is a list of patterns, in which $V is the program's version.
type layout struct {
	marks string // one of these shows that the toolchain was installed there
	files string // what it needs beside the program
	whole string // what is shown beside wholePrefix, if the prefix was made for it
}

// layouts is keyed by a program's name less its version.
var layouts = map[string]layout{
	"go": {marks: "go.env", whole: "src", files: `bin/gofmt go.env VERSION pkg/tool pkg/include lib/time lib/wasm lib/fips140 misc/wasm
		src/archive src/arena src/bufio src/builtin src/bytes src/cmd src/cmp src/compress src/container src/context src/crypto src/database
		src/debug src/embed src/encoding src/errors src/expvar src/flag src/fmt src/go src/go.mod src/go.sum src/hash src/html src/image
		src/index src/internal src/io src/iter src/log src/maps src/math src/mime src/net src/os src/path src/plugin src/reflect src/regexp
		src/runtime src/simd src/slices src/sort src/strconv src/strings src/structs src/sync src/syscall src/testing src/text src/time
		src/unicode src/unique src/unsafe src/vendor src/weak`},
	"node": {marks: "include/node lib/node_modules/npm", files: `bin/npm bin/npx bin/corepack include/node lib/libnode.*
		lib/node_modules/npm lib/node_modules/corepack`},
	"yarn": {marks: "lib/cli.js", files: "bin/yarn.js lib/cli.js lib/v8-compile-cache.js"},
	"rustc": {marks: "lib/rustlib", files: `bin/cargo bin/cargo-clippy bin/cargo-fmt bin/clippy-driver bin/rustdoc bin/rustfmt
		lib/rustlib lib/librustc_driver-* lib/libstd-* lib/libLLVM*`},
	"python": {marks: "lib*/python*/os.py", files: `bin/python bin/python3 bin/python$V
		bin/python3-config bin/python$V-config bin/pip bin/pip3 bin/pip$V include/python$V lib*/python$V lib*/libpython$V.*`},
	"pypy": {marks: "lib*/pypy*/os.py", files: "bin/pypy bin/pypy3 bin/libpypy* include/pypy$V lib*/pypy$V"},
	"ruby": {marks: "lib/ruby", files: `bin/bundle bin/bundler bin/erb bin/gem bin/irb bin/rake
		include/ruby-[0-9]* lib/ruby lib/libruby.*`},
	"php":    {marks: "lib/php include/php", files: "include/php lib/php"},
	"perl":   {marks: "lib/perl5/5.* lib/5.*", files: "bin/prove lib/perl5/5.* lib/perl5/site_perl lib/5.* lib/site_perl"},
	"psql":   {marks: "lib/libpq.*", files: "lib/libpq.*"},
	"jq":     {marks: "lib/libjq.*", files: "lib/libjq.* lib/libonig.*"},
	"sqlite": {marks: "lib/libsqlite3.*", files: "lib/libsqlite3.*"},
	"zig":    {marks: "lib/zig", files: "lib/zig"},
	"java": {marks: "release", files: `release jmods bin/jar bin/javac bin/javadoc bin/javap bin/jdeps bin/jlink bin/jshell bin/keytool
		conf/security conf/management conf/jaxp.properties conf/logging.properties conf/net.properties
		lib/modules lib/classlist lib/ct.sym lib/jrt-fs.jar lib/jspawnhelper lib/jvm.cfg lib/tzdb.dat lib/jfr lib/jli lib/security lib/server
		lib/libattach.* lib/libawt* lib/libextnet.* lib/libfontmanager.* lib/libfreetype.* lib/libinstrument.* lib/libj2* lib/libjaas.*
		lib/libjava.* lib/libjavajpeg.* lib/libjimage.* lib/libjli.* lib/libjsig.* lib/libjsvml.* lib/liblcms.* lib/libmanagement*
		lib/libmlib_image.* lib/libnet.* lib/libnio.* lib/libprefs.* lib/librmi.* lib/libsimdsort.* lib/libsyslookup.* lib/libverify.*
		lib/libzip.*`},
}

// wholePrefix is what is shown of a prefix that holds nothing but an installation. Its etc and conf may have the user's keys.
const wholePrefix = "bin lib lib64 libexec include share pyvenv.cfg"

var (
	versionSuffix = lazy.Regexp(`\d[\d.]*t?$`)
	nodePackage   = lazy.Regexp(`^(.*/node_modules/(?:@[^/]+/)?[^/]+)/`)
	belowRelease  = lazy.Regexp(`/(installation|libexec|x64|arm64)$`) // as fnm, Homebrew and GitHub's runners install
	bareRelease   = lazy.Regexp(`^v?\d\d?\.\d+\.\d+`)
	namedRelease  = lazy.Regexp(`^([a-z-]+?)(?:[-_@.]?v?\d.*)?$`)
)

// distributions has the names, beside a tool's own, under which it is released.
var distributions = map[string]string{
	"go": "golang toolchain", "node": "nodejs", "python": "cpython", "rustc": "rust", "psql": "postgresql", "ruby": "truffleruby",
	"java": "jdk openjdk temurin zulu corretto amazon-corretto graalvm graalvm-jdk graalvm-community graalvm-community-openjdk",
}

// toolName is a program's name less its version.
func toolName(program string) string {
	return versionSuffix().ReplaceAllString(filepath.Base(program), "")
}

// installation lists what a program needs beside itself, given its real path.
func installation(program string) []string {
	if m := nodePackage().FindStringSubmatch(program); m != nil && !isPython().MatchString(program) {
		return []string{m[1]}
	}
	prefix, name := prefixOf(filepath.Dir(program)), toolName(program)
	if prefix == "" {
		return nil
	}
	version := versionSuffix().FindString(program)
	if !strings.Contains(version, ".") {
		version = "[0-9].*[0-9t]"
	}
	find := func(patterns string) []string { return glob(prefix, strings.ReplaceAll(patterns, "$V", version)) }
	var own []string
	// In the home directory or in .local, the folders of Go's src could hold the user's sources too.
	if l := layouts[name]; find(l.marks) != nil && (name != "go" || !personal(prefix)) {
		if own = find(l.files); namedFor(prefix, name) {
			return append(own, find(wholePrefix+" "+l.whole)...)
		}
	}
	if whole := managedPrefix(filepath.Dir(program), "conda-meta INSTALL_RECEIPT.json"); whole != nil {
		return append(own, whole...)
	}
	// Only ELF files are read for what they load, so macOS gets all of the prefix's libraries.
	return slices.Concat(own, find("lib/*.dylib"), libraries(prefix, slices.Concat([]string{program}, own, compiledModules(own))))
}

// compiledModules lists the shared objects under dirs, such as those of Python's packages and Ruby's gems.
func compiledModules(dirs []string) (modules []string) {
	for _, dir := range dirs {
		_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error { // what cannot be read has none
			if strings.HasSuffix(name, ".so") {
				modules = append(modules, filepath.Join(dir, name))
			}
			return nil
		})
	}
	return modules
}

// prefixOf returns the prefix whose programs are in bin, or "" if there is none or it is the system's.
func prefixOf(bin string) string {
	if filepath.Base(bin) != "bin" || bin == "/bin" || strings.HasPrefix(bin, "/usr/") {
		return ""
	}
	return filepath.Dir(bin)
}

// personal reports whether a prefix has other files of the user's, whatever was installed in it.
func personal(prefix string) bool {
	return snapshot.HoldsHome(prefix) || filepath.Base(prefix) == ".local"
}

// namedFor reports whether a prefix was made for one toolchain, as its name shows: node, python3.12, or a version manager's v22.1.0.
func namedFor(prefix, tool string) bool {
	name := filepath.Base(belowRelease().ReplaceAllString(prefix, ""))
	m := namedRelease().FindStringSubmatch(strings.ToLower(name))
	named := m != nil && slices.Contains(strings.Fields(tool+" "+distributions[tool]), m[1])
	return !personal(prefix) && (named || bareRelease().MatchString(name))
}

// managedPrefix returns the parts of the prefix of bin, if one of the marks shows that a package manager made it.
func managedPrefix(bin, marks string) []string {
	prefix := prefixOf(bin)
	if prefix == "" || personal(prefix) || glob(prefix, marks) == nil {
		return nil
	}
	return glob(prefix, wholePrefix)
}

// libraries returns the shared libraries in prefix that the files load, directly or through each other.
func libraries(prefix string, files []string) (found []string) {
	for ; len(files) > 0; files = files[1:] {
		file, err := elf.Open(files[0])
		if err != nil {
			continue // a script or a directory loads none
		}
		names, _ := file.ImportedLibraries() // nor does a damaged file
		_ = file.Close()                     // it was only read
		for _, name := range names {
			for _, library := range glob(prefix, "lib*/"+filepath.Base(name)) {
				if !slices.Contains(found, library) {
					found, files = append(found, library), append(files, library)
				}
			}
		}
	}
	return found
}

// glob returns the paths under dir that match any of the patterns, which are separated by spaces.
func glob(dir, patterns string) (paths []string) {
	for pattern := range strings.FieldsSeq(patterns) {
		found, _ := fs.Glob(os.DirFS(dir), pattern) // an invalid pattern matches nothing
		for _, name := range found {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

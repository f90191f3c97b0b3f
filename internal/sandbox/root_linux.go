package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

const home, hostname = "/tmp/home", "sandbox"

// system is what every script may read. Of /etc it has only what programs need to start, since the rest may hold credentials.
var system = strings.Fields(`/usr /bin /sbin /lib /lib32 /lib64 /libx32 /nix/store
/etc/alternatives /etc/ld.so.cache /etc/localtime /etc/os-release /etc/protocols /etc/services /etc/mime.types
/etc/ssl/certs /etc/ssl/openssl.cnf /etc/pki/ca-trust /etc/crypto-policies /etc/java* /etc/fonts /etc/terminfo
/dev/null /dev/zero /dev/full /dev/random /dev/urandom`)

// While the new root is built, the user's files are under old.
const old, fresh = "/old", "/new"

// buildRoot gives this process a root with nothing but what the box names. All that it writes goes to one file system in memory.
func (o order) buildRoot() error {
	sources := o.sources()
	limits := fmt.Sprintf("size=%d,nr_inodes=%d,mode=755", o.Box.Limits.Disk, o.Box.Limits.Disk>>12)
	if err := inOrder(
		func() error { return unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, "") },
		func() error { return unix.Mount("tmpfs", "/tmp", "tmpfs", unix.MS_NOSUID, limits) },
		func() error { return errors.Join(os.Mkdir("/tmp"+old, 0o700), os.Mkdir("/tmp"+fresh, 0o755)) }, //nolint:gosec // it is the root
		func() error { return unix.PivotRoot("/tmp", "/tmp"+old) },
		func() error { return unix.Mount(fresh, fresh, "", unix.MS_BIND, "") },
	); err != nil {
		return fmt.Errorf("no file system can be mounted: %w", err)
	}
	root, err := os.OpenRoot(fresh) // through it, a link in the tree cannot lead a mount elsewhere
	if err != nil {
		return err
	}
	defer root.Close()
	if err := o.furnish(root); err != nil {
		return err
	}
	for i, s := range sources {
		if err := s.mount(root, fmt.Sprint("/layer-", i)); err != nil {
			return fmt.Errorf("%s cannot be mounted: %w", s.at, err)
		}
	}
	for _, name := range o.Box.Hidden {
		if err := root.RemoveAll(name[1:]); err != nil { // this changes only the layer over the user's files
			return fmt.Errorf("%s cannot be hidden: %w", name, err)
		}
	}
	return inOrder(
		func() error { return o.link(root, sources) },
		func() error { return os.Chdir(fresh) },
		func() error { return unix.PivotRoot(".", ".") },
		func() error { return unix.Unmount(".", unix.MNT_DETACH) },
		func() error { return os.Chdir("/") },
	)
}

// link makes those links to programs that no mount has brought along.
func (o order) link(root *os.Root, mounted []source) (err error) {
	for name, target := range o.Box.Links {
		shown := slices.ContainsFunc(mounted, func(s source) bool { return under(name, s.at) })
		if _, missing := root.Lstat(name[1:]); missing != nil && !shown {
			err = errors.Join(err, root.MkdirAll(path.Dir(name[1:]), 0o755), root.Symlink(target, name[1:]))
		}
	}
	return err
}

func inOrder(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// A source is one of the user's paths, and where a script sees it.
type source struct {
	real, at string
	copied   bool // what a script writes there goes to a layer of its own
}

// sources lists what is there of all that is to be mounted, outer paths first.
func (o order) sources() (all []source) {
	add := func(at string, copied bool) {
		shown := slices.ContainsFunc(all, func(s source) bool { return under(at, s.at) })
		if resolved, err := filepath.EvalSymlinks(at); err == nil && (copied || !shown) {
			all = append(all, source{resolved, at, copied})
		}
	}
	for _, pattern := range system {
		found, _ := filepath.Glob(pattern) // the patterns are valid
		for _, name := range found {
			add(name, false)
		}
	}
	for _, name := range o.Box.Read {
		add(name, false)
	}
	for _, dir := range o.Box.Caches {
		add(dir, true)
	}
	if o.Job.Tree != "" {
		tree, _ := filepath.EvalSymlinks(o.Job.Tree) // if it is gone, its mount fails
		all = append(all, source{cmp.Or(tree, o.Job.Tree), o.Box.Dir, true})
	}
	slices.SortStableFunc(all, func(a, b source) int { return len(a.at) - len(b.at) })
	return all
}

// mount shows a source read-only, or under a layer, which costs the same however many files it has.
func (s source) mount(root *os.Root, layer string) error {
	info, err := os.Stat(old + s.real)
	if err != nil {
		return err
	}
	if _, missing := root.Stat(s.at[1:]); missing != nil && info.IsDir() {
		err = root.MkdirAll(s.at[1:], 0o755)
	} else if missing != nil {
		err = errors.Join(root.MkdirAll(path.Dir(s.at[1:]), 0o755), root.WriteFile(s.at[1:], nil, 0o600))
	}
	if err != nil {
		return err
	}
	if !s.copied {
		return inOrder(
			func() error { return unix.Mount(old+s.real, fresh+s.at, "", unix.MS_BIND|unix.MS_REC, "") },
			func() error {
				return unix.MountSetattr(unix.AT_FDCWD, fresh+s.at, unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
			},
		)
	}
	// A link stands for the path, which may have characters that separate options.
	options := fmt.Sprintf("lowerdir=%s/lower,upperdir=%[1]s/upper,workdir=%[1]s/work,userxattr", layer)
	return errors.Join(os.MkdirAll(layer+"/upper", 0o700), os.Mkdir(layer+"/work", 0o700), os.Symlink(old+s.real, layer+"/lower"),
		unix.Mount("overlay", fresh+s.at, "overlay", 0, options))
}

// furnish makes what is the sandbox's own.
func (o order) furnish(root *os.Root) (err error) {
	for _, dir := range append([]string{"/proc", "/etc", "/dev/pts", "/dev/shm", "/var/tmp", home, o.Box.Dir}, o.Box.Caches...) {
		err = errors.Join(err, root.MkdirAll(dir[1:], 0o755))
	}
	for name, text := range map[string]string{
		"etc/passwd": fmt.Sprintf("user:x:%d:%d::%s:/bin/sh\n", os.Getuid(), os.Getgid(), home),
		"etc/group":  fmt.Sprintf("user:x:%d:\n", os.Getgid()),
		"etc/hosts":  "127.0.0.1 localhost " + hostname + "\n::1 localhost\n",
	} {
		err = errors.Join(err, root.WriteFile(name, []byte(text), 0o644))
	}
	for name, target := range map[string]string{"fd": "/proc/self/fd", "stdin": "fd/0", "stdout": "fd/1", "stderr": "fd/2", "ptmx": "pts/ptmx"} {
		err = errors.Join(err, root.Symlink(target, "dev/"+name))
	}
	return errors.Join(err,
		unix.Mount("proc", fresh+"/proc", "proc", unix.MS_RDONLY|unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""),
		unix.Mount("devpts", fresh+"/dev/pts", "devpts", unix.MS_NOSUID|unix.MS_NOEXEC, "newinstance,ptmxmode=0666,max=64"))
}

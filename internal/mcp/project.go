package mcp

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"council/internal/git"
	"council/internal/hint"
	"council/internal/snapshot"
)

// checkProject refuses a directory that holds all of the user's files. Hosts start a user-level server in such a one.
func checkProject(dir string) error {
	if !snapshot.HoldsHome(dir) {
		return nil
	}
	return hint.With(fmt.Errorf("%s is not a project: it holds the whole home directory, so no file is read from it", dir),
		"ask the user to start the server as: council mcp --dir /path/to/project")
}

// checkRepository is checkProject for a review or a snapshot. Those take the whole repository, which may start above s.Dir.
func (s Server) checkRepository() error {
	dir, err := filepath.EvalSymlinks(s.Dir)
	if err != nil {
		return err
	}
	top, _ := git.Top(dir)
	given, _ := git.Top(s.Dir)
	return cmp.Or(checkProject(top), checkProject(given))
}

// forHost returns the server for one call. If it was started in no project and given none, it serves the host's first root that is one.
func (s Server) forHost(ctx context.Context, host *sdk.ServerSession) Server {
	if s.DirGiven || checkProject(s.Dir) == nil {
		return s
	}
	for _, dir := range hostRoots(ctx, host) {
		if info, err := os.Stat(dir); err == nil && info.IsDir() && checkProject(dir) == nil {
			s.Dir = dir
			break
		}
	}
	return s
}

// hostRoots lists the local directories that the host has open. A host that does not say has none.
//
//nolint:staticcheck // The protocol deprecates roots, but has nothing else that names a host's project.
func hostRoots(ctx context.Context, host *sdk.ServerSession) (dirs []string) {
	if p := host.InitializeParams(); p == nil || p.Capabilities == nil || p.Capabilities.RootsV2 == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	listed, err := host.ListRoots(ctx, nil)
	if err != nil {
		return nil
	}
	for _, root := range listed.Roots {
		if root == nil {
			continue
		}
		u, err := url.Parse(root.URI)
		if err == nil && u.Scheme == "file" && (u.Host == "" || u.Host == "localhost") && filepath.IsAbs(u.Path) {
			dirs = append(dirs, filepath.Clean(u.Path))
		}
	}
	return dirs
}

package launch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"council/internal/agent"
	"council/internal/chamber"
	"council/internal/config"
	"council/internal/hint"
)

// checkKind fails unless the kind can run here and takes its read-only flags. It returns the MCP servers to turn off.
func checkKind(ctx context.Context, k agent.Kind, inPanes bool) (servers []string, err error) {
	if !inPanes && k.Sort == agent.ScreenCLI {
		return nil, hint.With(errors.New(k.Name+" can only sit in a pane"),
			"run inside Herdr without --headless, or give the kind a command in the config")
	}
	if err := k.CheckFlags(ctx, k.Transport(inPanes)); err != nil {
		return nil, hint.With(err, "update it; council never launches a researcher with weaker flags")
	}
	return k.Servers(ctx)
}

// Check fails unless every seat passes checkKind, and fills in their MCP servers.
func Check(ctx context.Context, l chamber.Launch, inPanes bool) error {
	return checkSeats(ctx, l.Everyone(), inPanes)
}

// CheckPresent is Check without the kinds that cannot be located. A seat of one fails if it is given a turn.
func CheckPresent(ctx context.Context, l chamber.Launch, inPanes bool) error {
	return checkSeats(ctx, slices.DeleteFunc(l.Everyone(), func(s *agent.Spec) bool {
		_, err := s.Kind.Locate()
		return err != nil
	}), inPanes)
}

func checkSeats(ctx context.Context, seats []*agent.Spec, inPanes bool) error {
	var group errgroup.Group
	byKind := map[string][]*agent.Spec{}
	for _, s := range seats {
		byKind[s.Kind.Name] = append(byKind[s.Kind.Name], s)
	}
	for _, specs := range byKind {
		group.Go(func() error {
			servers, err := checkKind(ctx, specs[0].Kind, inPanes)
			for _, s := range specs {
				s.Servers = servers
			}
			return err
		})
	}
	return group.Wait()
}

// startable returns the kinds that can start, and why the others cannot. It is for kinds that the user did not name.
func (p *Plan) startable(ctx context.Context, o *config.Options, names []string) (able []string, causes error) {
	errs := make([]error, len(names))
	var wg sync.WaitGroup
	for i, name := range names {
		wg.Go(func() {
			k, err := o.Kinds[name].Locate()
			if err == nil {
				_, err = checkKind(ctx, k, !o.Headless)
			}
			if errs[i] = err; err == nil {
				errs[i] = k.CheckLogin(ctx)
			}
		})
	}
	wg.Wait()
	for i, name := range names {
		if errs[i] == nil {
			able = append(able, name)
		} else {
			p.warn(fmt.Sprintf("%s cannot start, so it is left out: %v.", name, errs[i]), "A researcher could not start, and was left out.")
		}
	}
	return able, errors.Join(errs...)
}

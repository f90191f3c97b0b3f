package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"council/internal/hint"
	"council/transcript"
)

func extractCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "extract --kind K (--session ID | --file F)", Short: "Print the last reply in a CLI's transcript",
		Long: "Print the reply to a transcript's last prompt, without thinking or words around tool calls.\n" +
			"Exit 1 if that turn failed, is not over, or lacks the marker. An earlier reply is never printed in its place.",
		Example: "  council extract --kind codex --file rollout.jsonl --marker END-OF-PLAN --out plan.md", Args: cobra.NoArgs,
	}
	f := cmd.Flags()
	f.SortFlags = false
	kind := f.String("kind", "", "the CLI that wrote it: "+strings.Join(transcript.Formats(), ", "))
	session := f.String("session", "", "find the transcript by this session `id`")
	file := f.String("file", "", "read this transcript; for opencode, its SQLite store")
	marker := f.String("marker", "", "`text` that the reply must contain, such as END-OF-PLAN")
	start := f.String("start", "", "leave out what comes before this `text`")
	out := f.String("out", "", "write to this `file`, not to standard output")
	cmd.MarkFlagsOneRequired("session", "file")
	_ = cmd.RegisterFlagCompletionFunc("kind", cobra.FixedCompletions(transcript.Formats(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	cmd.RunE = func(*cobra.Command, []string) error {
		if !slices.Contains(transcript.Formats(), *kind) {
			return fmt.Errorf("--kind is %q, not one of %s", *kind, strings.Join(transcript.Formats(), ", "))
		}
		path, err := findTranscript(*kind, *session, *file)
		if err != nil {
			return err
		}
		reply, err := lastReply(*kind, path, *session)
		switch {
		case err != nil:
			return failed(err)
		case !strings.Contains(reply, *marker):
			return failed(fmt.Errorf("the last reply lacks %s", *marker))
		case !strings.Contains(reply, *start):
			stderr().Warn("the reply lacks " + *start + ", so it is given whole.")
		}
		reply = strings.TrimSuffix(reply[max(strings.Index(reply, *start), 0):], "\n") + "\n"
		if *out != "" {
			return failed(os.WriteFile(*out, []byte(reply), 0o600))
		}
		return printVerbatim(reply)
	}
	return cmd
}

func findTranscript(kind, session, file string) (string, error) {
	if cmp.Or(file, session) == "" {
		return "", errors.New("--session or --file needs a value")
	}
	if file != "" {
		info, err := os.Stat(file)
		if err == nil && !info.Mode().IsRegular() {
			err = fmt.Errorf("%s is not a regular file", file)
		}
		return file, err
	}
	files, err := transcript.Files(kind, session, time.Time{})
	if err != nil {
		return "", err
	}
	if len(files) == 0 {
		return "", failed(hint.With(fmt.Errorf("%s has no transcript of the session %s", kind, session), "name the transcript with --file"))
	}
	return files[0], nil
}

func lastReply(kind, path, session string) (string, error) {
	turn, err := transcript.Find(kind, path, session, "")
	switch {
	case err != nil:
		return "", hint.With(err, "--file takes the file that the CLI itself keeps, not an export")
	case turn.State == transcript.Failed:
		return "", fmt.Errorf("the last turn failed: %s", turn.Error)
	case turn.State == transcript.Interrupted:
		return "", errors.New("the last turn was interrupted")
	case turn.State == transcript.Working:
		return "", errors.New("the last prompt has no finished reply")
	case strings.TrimSpace(turn.Reply) == "":
		return "", errors.New("the last reply is empty")
	}
	return turn.Reply, nil
}

package main

import (
	"encoding/json"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"council/internal/api"
)

// askCommand is one turn of an API seat: the prompt on standard input, the reply on standard output,
// and last an api.Outcome on standard error. It is a process of its own so that it can outlive the driver.
func askCommand() *cobra.Command {
	var q api.Question
	cmd := &cobra.Command{Use: "ask-api DIALECT URL MODEL", Hidden: true, Args: cobra.ExactArgs(3)}
	keyEnv := cmd.Flags().String("key-env", "", "the `variable` that holds the key")
	cmd.Flags().IntVar(&q.MaxOutput, "max-output", 0, "the most tokens in the reply")
	cmd.Flags().IntVar(&q.Stable, "stable", 0, "how many bytes at the start of the prompt the next one will share")
	cmd.Flags().BoolVar(&q.OpenRouter, "openrouter", false, "the server is OpenRouter")
	cmd.Flags().IntVar(&q.Parallel, "parallel", 0, "how many may ask the server at once")
	cmd.Flags().DurationVar(&q.Timeout, "timeout", 10*time.Minute, "time allowed once the server is asked")
	images := cmd.Flags().StringArray("image", nil, "a `file` to send as an image")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		prompt, err := io.ReadAll(os.Stdin)
		if err != nil {
			return failed(err)
		}
		for _, file := range *images {
			image, err := os.ReadFile(file)
			if err != nil {
				return failed(err)
			}
			q.Images = append(q.Images, image)
		}
		q.Dialect, q.URL, q.Model, q.Prompt, q.Key = args[0], args[1], args[2], string(prompt), strings.TrimSpace(os.Getenv(*keyEnv))
		outcome := q.Ask(cmd.Context(), os.Stdout)
		if outcome.Failure != nil && cmd.Context().Err() != nil {
			return cmd.Context().Err() // without an outcome, the turn is sent again on resume
		}
		return json.NewEncoder(os.Stderr).Encode(outcome)
	}
	return cmd
}

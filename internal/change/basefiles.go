package change

import (
	"bufio"
	"io"
	"slices"
	"strconv"
	"strings"

	"council/internal/git"
	"council/internal/secret"
)

// BaseFiles returns, unmasked, those of paths that are files in the commit base. It follows a link that stays
// in that commit's tree, and passes over a file that is too large to be searched for keys.
func BaseFiles(top, base string, paths []string) (map[string]string, error) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return strings.ContainsAny(path, "\r\n") })
	var questions []string
	for _, path := range paths {
		questions = append(questions, base+":"+path+"\n")
	}
	files := map[string]string{}
	err := git.Inherit(top).Input(questions...).Stream(func(r *bufio.Reader) error {
		for _, path := range paths {
			header, err := r.ReadString('\n')
			if err != nil {
				return err
			}
			size, err := strconv.Atoi(strings.TrimSpace(header[strings.LastIndex(header, " ")+1:]))
			if err != nil { // it is missing, and nothing follows
				continue
			}
			if strings.Contains(header, " blob ") && size <= secret.MaxScanned {
				content := make([]byte, size+1)
				_, err = io.ReadFull(r, content)
				files[path] = string(content[:size])
			} else {
				_, err = r.Discard(size + 1)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}, "cat-file", "--batch", "--follow-symlinks")
	return files, err
}

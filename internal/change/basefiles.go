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

// BaseFiles returns, unmasked, those of paths that are files in the commit base. It passes over a file that is too large
// to be searched for keys. Of a link it returns the target's name, since how a file is masked depends on its own.
func BaseFiles(top, base string, paths []string) (map[string]string, error) {
	return baseFiles(top, base, paths)
}

// LinkedBaseFiles is BaseFiles, but follows a link that stays in the commit's tree.
func LinkedBaseFiles(top, base string, paths []string) (map[string]string, error) {
	return baseFiles(top, base, paths, "--follow-symlinks")
}

func baseFiles(top, base string, paths []string, flags ...string) (map[string]string, error) {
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
	}, append([]string{"cat-file", "--batch"}, flags...)...)
	return files, err
}

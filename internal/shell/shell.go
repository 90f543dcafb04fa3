// Package shell quotes words for a POSIX shell, and shortens the output of programs for messages.
package shell

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w.,=+/-]+$`)

// Quote makes one word of any text.
func Quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// TailBytes is as much of the end of an output as [Tail] looks at.
const TailBytes = 4096

// Tail returns the last lines of an output, each on an indented line of its own, or "" if it is blank.
func Tail(output []byte) string {
	const maxLines = 15
	text := strings.TrimSpace(strings.ToValidUTF8(string(output[max(0, len(output)-TailBytes):]), ""))
	if text == "" {
		return ""
	}
	lines := strings.Split(text, "\n")
	return "\n  " + strings.Join(lines[max(0, len(lines)-maxLines):], "\n  ")
}

package emit

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"regexp"
	"slices"
)

// Emitted files are named after the output, not by the user, who may already have a
// file of that name. A checksum in each tells pith's own from the user's work.

// Signature ends the first line of a script's opening comment.
const Signature = "written by pith coreset."

var (
	checksum = regexp.MustCompile(` Checksum: \d+|\n  "pith_checksum": \d+,`)
	// Releases without checksums wrote these, which can be known only by their first and last lines.
	unsealedScript = regexp.MustCompile(`^(# -\*- coding: utf-8 -\*-\n)?(#|//) .* weighted rows, written by pith coreset\.\n(?s:.*)` +
		`\n(\}|print\(fit\)|print\(cbind\(mode = .*|    print\(pm\.stats\.summary.*)\n$`)
	unsealedData = regexp.MustCompile(`^\{\n  "N": \d+,\n  "P": \d+,\n  "prior_scale": (?s:.*)\n  "weight": \[.*\n  "x": \[\n(?s:.*)\n  \]\n\}\n$`)
)

// Seal adds its checksum to an emitted file, so that [CheckReplaceable] will know it.
func Seal(content []byte) []byte {
	sum := crc32.ChecksumIEEE(content) >> 1 // Stan's data hold only numbers, and its integers have 31 bits.
	if rest, isJSON := bytes.CutPrefix(content, []byte("{")); isJSON {
		return slices.Concat(fmt.Appendf(nil, "{\n  \"pith_checksum\": %d,", sum), rest)
	}
	return bytes.Replace(content, []byte(Signature), fmt.Appendf(nil, "%s Checksum: %d", Signature, sum), 1)
}

// CheckReplaceable refuses a path that holds anything but a file as pith wrote it.
func CheckReplaceable(path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var content []byte
	if err == nil && info.Mode().IsRegular() { // Reading a pipe would wait for ever.
		content, err = os.ReadFile(path)
	}
	if err != nil {
		return err
	}
	content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")) // Git changes line ends on Windows.
	at := checksum.FindIndex(content)
	switch {
	case at != nil && bytes.Equal(content, Seal(slices.Concat(content[:at[0]], content[at[1]:]))):
		return nil
	case at == nil && (unsealedScript.Match(content) || unsealedData.Match(content)):
		return nil
	case at != nil || bytes.Contains(content, []byte(Signature)):
		return fmt.Errorf("%s has been edited since pith wrote it, and would be lost", path)
	}
	return fmt.Errorf("%s was not written by pith, and would be lost", path)
}

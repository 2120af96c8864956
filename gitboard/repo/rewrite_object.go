package repo

import (
	"regexp"
	"slices"
	"strings"
)

// object is the text of a commit or a tag.
type object struct {
	// headers each end in a line break, and include their continuation lines.
	headers []string
	message string
}

func parseObject(data []byte) object {
	head, message, _ := strings.Cut(string(data), "\n\n")
	o := object{message: message}
	for line := range strings.Lines(strings.TrimSuffix(head, "\n") + "\n") {
		if line[0] == ' ' && len(o.headers) > 0 {
			o.headers[len(o.headers)-1] += line
		} else {
			o.headers = append(o.headers, line)
		}
	}
	return o
}

func (o object) String() string { return strings.Join(o.headers, "") + "\n" + o.message }

// value returns the first header with that key, or nothing.
func (o object) value(key string) string {
	for _, header := range o.headers {
		if value, found := strings.CutPrefix(header, key+" "); found {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// with returns a copy in which each header with that key names another object.
func (o object) with(key string, replace func(Hash) Hash) object {
	o.headers = slices.Clone(o.headers)
	for i, header := range o.headers {
		if value, found := strings.CutPrefix(header, key+" "); found {
			o.headers[i] = key + " " + string(replace(Hash(strings.TrimSpace(value)))) + "\n"
		}
	}
	return o
}

// tagSignature ends the message of a signed tag.
var tagSignature = regexp.MustCompile(`(?ms)^-----BEGIN (PGP SIGNATURE|PGP MESSAGE|SSH SIGNATURE|SIGNED MESSAGE)-----.*`)

// withoutSignature also drops a merge's copy of the signed tag that it merged.
func (o object) withoutSignature() (unsigned object, wasSigned bool) {
	unsigned.headers = slices.DeleteFunc(slices.Clone(o.headers), func(header string) bool {
		return strings.HasPrefix(header, "gpgsig") || strings.HasPrefix(header, "mergetag ")
	})
	unsigned.message = o.message
	if o.value("tag") != "" {
		unsigned.message = tagSignature.ReplaceAllString(o.message, "")
	}
	return unsigned, unsigned.String() != o.String()
}

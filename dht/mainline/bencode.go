package mainline

import (
	"slices"
	"strconv"
)

// A rawValue is one bencoded value inside a packet buffer, or nil if it is absent.
// Its methods return subslices, whereas the library's decoder makes heap copies
// that cannot be overwritten.
type rawValue []byte

// parseValue returns the value at the start of data, or nil if it is malformed.
func parseValue(data []byte) rawValue {
	depth := 0
	for offset := 0; offset < len(data); {
		size := 1
		switch data[offset] {
		case 'd', 'l':
			depth++
		case 'e':
			depth--
		case 'i':
			size = slices.Index(data[offset:], 'e') + 1
		default:
			_, size = parseString(data[offset:])
		}
		if size == 0 || depth < 0 {
			return nil
		}
		offset += size
		if depth == 0 {
			return data[:offset]
		}
	}
	return nil
}

// parseString returns the content and the encoded size of the string at the start
// of data. size is 0 if the string is malformed.
func parseString(data []byte) (content []byte, size int) {
	length := 0
	for i, c := range data {
		switch {
		case c == ':' && i > 0 && length < len(data)-i:
			return data[i+1:][:length], i + 1 + length
		case c < '0' || c > '9' || length > len(data):
			return nil, 0
		}
		length = 10*length + int(c-'0')
	}
	return nil, 0
}

// findField returns the value of key, or nil if r is not a dictionary with that key.
// Of duplicate keys it returns the last, as the library's decoder does.
func (r rawValue) findField(key string) (field rawValue) {
	if len(r) == 0 || r[0] != 'd' {
		return nil
	}
	for rest := r[1:]; ; {
		name, size := parseString(rest)
		value := parseValue(rest[size:])
		if size == 0 || value == nil {
			return field
		}
		if string(name) == key {
			field = value
		}
		rest = rest[size+len(value):]
	}
}

// asBytes returns the content of r, or nil if r is not a string.
func (r rawValue) asBytes() []byte {
	content, _ := parseString(r)
	return content
}

// asInt returns the value of r, or false if r is not a 64-bit integer.
func (r rawValue) asInt() (int64, bool) {
	if len(r) == 0 || r[0] != 'i' {
		return 0, false
	}
	value, err := strconv.ParseInt(string(r[1:len(r)-1]), 10, 64)
	return value, err == nil
}

package file

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"filippo.io/age"

	"github.com/dhtsim/dhtsim/vanish"
)

const (
	stanzaType   = "vanish"
	version      = "1"
	fileKeySize  = 16 // age's
	ticketSize   = 2 + 32 + sha256.Size
	checksumSize = 8
)

// ErrVersion means that the file is intact, but has a newer format version.
var ErrVersion = errors.New("this file needs a newer dhtsim")

// encodeTicket encodes t as a stanza of age's header.
func encodeTicket(t *vanish.Ticket) *age.Stanza {
	body := slices.Concat([]byte{byte(t.Shares), byte(t.Threshold)}, t.AccessKey[:], t.KeyDigest[:])
	return &age.Stanza{Type: stanzaType, Args: []string{version}, Body: append(body, computeChecksum(version, body)...)}
}

// computeChecksum detects accidental changes of a ticket. age's header MAC cannot,
// because it needs the key, and a changed ticket locates no shares.
func computeChecksum(version string, ticket []byte) []byte {
	sum := sha256.Sum256(append([]byte(stanzaType+" "+version+"\n"), ticket...))
	return sum[:checksumSize]
}

// decodeTicket decodes and validates the ticket in a header's stanzas.
func decodeTicket(stanzas []*age.Stanza) (vanish.Ticket, error) {
	if len(stanzas) != 1 || stanzas[0].Type != stanzaType || len(stanzas[0].Args) != 1 || len(stanzas[0].Body) < checksumSize {
		return vanish.Ticket{}, newDamagedError("its header holds no ticket")
	}
	s := stanzas[0]
	body := s.Body[:len(s.Body)-checksumSize]
	sum := s.Body[len(body):]
	switch {
	case !bytes.Equal(sum, computeChecksum(s.Args[0], body)):
		return vanish.Ticket{}, newDamagedError("its ticket does not match its checksum")
	case s.Args[0] != version:
		return vanish.Ticket{}, fmt.Errorf("%w: it has format %.20q, and this one reads %s", ErrVersion, s.Args[0], version)
	case len(body) != ticketSize:
		return vanish.Ticket{}, newDamagedError(fmt.Sprintf("its ticket has %d bytes, expected %d", len(body), ticketSize))
	}
	t := vanish.Ticket{
		Shares: int(body[0]), Threshold: int(body[1]), KeySize: fileKeySize,
		AccessKey: [32]byte(body[2:]), KeyDigest: [sha256.Size]byte(body[2+32:]),
	}
	if err := t.Validate(); err != nil {
		return vanish.Ticket{}, newDamagedError(err.Error())
	}
	return t, nil
}

package file

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"

	"filippo.io/age"
	"golang.org/x/sync/errgroup"

	"github.com/dhtsim/dhtsim/dht/mainline"
	"github.com/dhtsim/dhtsim/vanish"
	"github.com/dhtsim/dhtsim/vanish/keystore"
)

var (
	// ErrDamaged means that the file was modified or truncated, or is not a sealed file.
	ErrDamaged = errors.New("this file is damaged")
	// ErrTooFewShares means that nodes replied, but returned fewer than T shares.
	ErrTooFewShares = errors.New("too few shares are left")
)

func newDamagedError(reason string) error { return fmt.Errorf("%w: %s", ErrDamaged, reason) }

// Open fetches the key of the sealed file in src from network, and decrypts the file
// to dst. Besides the errors of src, dst and ctx, it returns [ErrTooFewShares],
// [mainline.ErrNoReply], [ErrDamaged] and [ErrVersion].
//
// Every byte written to dst is authentic, but after an error dst may hold a prefix of
// the plaintext. If dst cannot be discarded, use [VerifyAndOpen].
func Open(ctx context.Context, dst io.Writer, src io.Reader, network mainline.Network) error {
	i := identity{ctx: ctx, network: network}
	defer i.eraseSecrets()
	return i.decryptFile(dst, src)
}

// VerifyAndOpen is [Open], but reads src twice and writes nothing unless the entire
// file is authentic.
func VerifyAndOpen(ctx context.Context, dst io.Writer, src *io.SectionReader, network mainline.Network) error {
	i := identity{ctx: ctx, network: network}
	defer i.eraseSecrets()
	if err := i.verifyFile(src); err != nil {
		return err
	}
	return i.decryptFile(dst, src)
}

// An identity is an [age.Identity] that fetches the key of one file from the DHT.
type identity struct {
	ctx     context.Context
	network mainline.Network

	// Unwrap sets these.
	ticket    vanish.Ticket
	collector *vanish.KeyCollector
	key       []byte
}

func (i *identity) Unwrap(stanzas []*age.Stanza) (_ []byte, err error) {
	if i.ticket, err = decodeTicket(stanzas); err == nil && i.key == nil {
		err = i.fetchKey(i.ticket.Threshold)
	}
	return i.key, wrapExternal(err)
}

// fetchKey fetches up to stopCount shares of i.ticket, and sets i.collector and i.key.
// It dials a new client, whose routing table holds only the bootstrap nodes.
func (i *identity) fetchKey(stopCount int) error {
	client, err := mainline.Dial(i.ctx, i.network)
	if err != nil {
		return err
	}
	defer client.Close()
	if i.collector, err = keystore.FetchShares(i.ctx, client, &i.ticket, stopCount); err != nil {
		return err
	}
	if !i.collector.HasThreshold() {
		return fmt.Errorf("%w: found %d of %d, and it takes %d", ErrTooFewShares, i.collector.ShareCount(), i.ticket.Shares, i.ticket.Threshold)
	}
	if i.key, err = i.collector.RecoverKey(); err != nil {
		return newDamagedError("the key from its shares does not match its digest")
	}
	return nil
}

func (i *identity) eraseSecrets() {
	clear(i.key)
	if i.collector != nil {
		i.collector.Reset()
	}
}

func (i *identity) decryptFile(dst io.Writer, src io.Reader) error {
	plaintext, err := age.Decrypt(externalReader{src}, i)
	if err != nil {
		return i.translateError(err)
	}
	_, err = io.Copy(externalWriter{dst}, plaintext)
	return i.translateError(err)
}

// verifyFile authenticates the entire file, with one goroutine per CPU.
func (i *identity) verifyFile(src *io.SectionReader) error {
	plaintext, size, err := age.DecryptReaderAt(externalReaderAt{src}, src.Size(), i)
	if err != nil {
		return i.translateError(err)
	}
	const blockSize = 1 << 20 // a multiple of age's chunk size
	var workers errgroup.Group
	workerCount := int64(runtime.GOMAXPROCS(0))
	for worker := range min(workerCount, size/blockSize+1) {
		workers.Go(func() error {
			buffer := make([]byte, blockSize)
			for offset := worker * blockSize; offset < size; offset += workerCount * blockSize {
				if n, err := plaintext.ReadAt(buffer, offset); int64(n) < min(blockSize, size-offset) {
					return err
				}
			}
			return nil
		})
	}
	return i.translateError(workers.Wait())
}

// translateError unwraps an externalError, and converts age's own errors, which are
// untyped, to [ErrDamaged].
func (i *identity) translateError(err error) error {
	switch external, isExternal := errors.AsType[externalError](err); {
	case err == nil:
		return nil
	case isExternal:
		return external.error
	case i.key == nil:
		return newDamagedError("it does not start with the header of a sealed file")
	}
	return newDamagedError("it was modified or truncated after it was sealed")
}

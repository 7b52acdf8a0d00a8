package vanish

import (
	"crypto/ecdh"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/dhtsim/dhtsim/vanish/ibe"
	"github.com/dhtsim/dhtsim/vanish/shamir"
)

// Params holds the parameters of [Seal].
type Params struct {
	Shares, Threshold int // 1 ≤ Threshold ≤ Shares ≤ MaxShares
	Cipher            Cipher
	Scheme            Scheme
	Recipient         *ecdh.PublicKey // X25519; only for SafeVanish
	Identity          *ibe.Identity   // the recipient's; only for ISS and FullPP
	ReleaseTime       *ibe.Identity   // a time server's; only for FullPP
}

// Validate returns the error that [Seal] returns for invalid parameters, or nil.
func (p Params) Validate() error {
	if _, err := p.Cipher.lookUpSuite(); err != nil {
		return err
	}
	if err := p.Scheme.validateScheme(); err != nil {
		return err
	}
	switch {
	case (p.Scheme == SafeVanish) != (p.Recipient != nil):
		return fmt.Errorf("a Recipient must be given for the scheme %s, and for no other", SafeVanish)
	case p.Scheme.usesIdentity() != (p.Identity != nil):
		return fmt.Errorf("an Identity must be given for the schemes %s and %s, and for no other", ISS, FullPP)
	case (p.Scheme == FullPP) != (p.ReleaseTime != nil):
		return fmt.Errorf("a ReleaseTime must be given for the scheme %s, and for no other", FullPP)
	}
	return shamir.Validate(p.Shares, p.Threshold)
}

// An Object is a vanishing data object (VDO). The recipient receives it, and can
// decrypt it while T of its shares are retrievable.
type Object struct {
	Ticket
	Cipher     Cipher
	Scheme     Scheme
	Ciphertext []byte // C; under SSDD, ISS and FullPP, without its extract, and masked
	Sender     []byte // under SafeVanish, the ephemeral public key of the shares
}

// Seal encrypts plaintext under a new key and splits that key. The caller must store
// share i at the object's location i, and then discard the shares.
func Seal(random io.Reader, plaintext []byte, p Params) (*Object, []Share, error) {
	if err := p.Validate(); err != nil {
		return nil, nil, err
	}
	suite := must(p.Cipher.lookUpSuite())
	keyAndIV := make([]byte, suite.keySize+suite.ivSize)
	defer clear(keyAndIV)
	if _, err := io.ReadFull(random, keyAndIV); err != nil {
		return nil, nil, fmt.Errorf("reading a random key: %w", err)
	}
	key := keyAndIV[:suite.keySize]
	ciphertext := suite.encrypt(key, keyAndIV[suite.keySize:], plaintext)
	secret, err := p.wrapKey(random, key)
	if err != nil {
		return nil, nil, err
	}
	if p.Scheme.extractsCiphertext() {
		extract := ciphertext[:extractSize]
		secret = slices.Concat(secret, extract)
		ciphertext = applyMask(extract, ciphertext[extractSize:])
		defer clear(secret)
	}
	ticket, shares, err := SplitKey(random, secret, p.Shares, p.Threshold)
	if err != nil {
		return nil, nil, err
	}
	o := &Object{Ticket: ticket, Cipher: suite.name, Scheme: p.Scheme, Ciphertext: ciphertext}
	if p.Scheme == SafeVanish {
		if o.Sender, err = encryptShares(random, shares, p.Recipient); err != nil {
			return nil, nil, err
		}
	}
	return o, shares, nil
}

// A Collector collects an object's shares and decrypts it. It is not safe for
// concurrent use, but one object may have several collectors.
type Collector struct {
	KeyCollector
	object      *Object
	credentials Credentials
	envelopes   *envelopeCipher // nil unless the shares are encrypted and it has a key
}

// NewCollector returns an empty collector. o must not be modified while it is in use.
// credentials may be nil. Under [SafeVanish], every share is rejected without the RecipientKey.
func (o *Object) NewCollector(credentials *Credentials) *Collector {
	c := &Collector{KeyCollector: *o.NewKeyCollector(), object: o}
	if credentials != nil {
		c.credentials = *credentials
	}
	recipient := c.credentials.RecipientKey
	if o.Scheme != SafeVanish || recipient == nil {
		return c
	}
	sender, err := ecdh.X25519().NewPublicKey(o.Sender)
	if err == nil {
		c.envelopes, err = newEnvelopeCipher(recipient, sender, sender, recipient.PublicKey())
	}
	if err != nil {
		c.KeyCollector = KeyCollector{ticketErr: err}
	}
	return c
}

// AddShare is [KeyCollector.AddShare] for a share in the scheme's stored encoding.
func (c *Collector) AddShare(index int, data []byte) bool {
	if c.envelopes != nil {
		data = c.envelopes.decryptShare(index, data, c.ticket.KeySize+tagSize)
	}
	return c.KeyCollector.AddShare(index, data)
}

// Open recovers the key and decrypts the message. The error is [ErrDamaged],
// [ErrCredentials], or [ErrTooFewShares], after which shares may be added.
func (c *Collector) Open() ([]byte, error) {
	secret, err := c.RecoverKey()
	if err != nil {
		return nil, err
	}
	defer clear(secret)
	suite, err := c.object.Cipher.lookUpSuite()
	if err := errors.Join(err, c.object.Scheme.validateScheme()); err != nil {
		return nil, wrapDamaged(err)
	}
	wrappedKey, ciphertext := c.object.restoreCiphertext(secret)
	key, err := c.credentials.unwrapKey(c.object.Scheme, wrappedKey, suite.keySize)
	if err != nil {
		return nil, err
	}
	defer clear(key)
	if len(ciphertext) < suite.ivSize {
		return nil, wrapDamaged(fmt.Errorf("ciphertext has %d bytes, expected at least %d (IV size)", len(ciphertext), suite.ivSize))
	}
	plaintext, err := suite.decrypt(key, ciphertext[:suite.ivSize], ciphertext[suite.ivSize:])
	if err != nil {
		return nil, wrapDamaged(err)
	}
	return plaintext, nil
}

// restoreCiphertext splits the shared secret into the wrapped key and the extract, if the
// scheme has one, and returns the wrapped key and the complete ciphertext.
func (o *Object) restoreCiphertext(secret []byte) (wrappedKey, ciphertext []byte) {
	if !o.Scheme.extractsCiphertext() {
		return secret, o.Ciphertext
	}
	wrappedKey = secret[:max(len(secret)-extractSize, 0)]
	extract := secret[len(wrappedKey):]
	return wrappedKey, slices.Concat(extract, applyMask(extract, o.Ciphertext))
}

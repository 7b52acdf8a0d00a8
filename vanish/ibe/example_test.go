package ibe_test

import (
	"crypto/rand"
	"fmt"
	"log"

	"github.com/dhtsim/dhtsim/vanish/ibe"
)

func Example() {
	authority, err := ibe.NewAuthority(rand.Reader)
	if err != nil {
		log.Fatal(err)
	}
	ciphertext, err := authority.NewIdentity("alice").Encrypt([]byte("sixteen byte key"))
	if err != nil {
		log.Fatal(err)
	}
	for _, name := range []string{"alice", "bob"} {
		message, err := authority.ExtractKey(name).Decrypt(ciphertext)
		fmt.Printf("%s: %q, failed: %t\n", name, message, err != nil)
	}
	// Output:
	// alice: "sixteen byte key", failed: false
	// bob: "", failed: true
}

package shamir_test

import (
	"crypto/rand"
	"fmt"
	"log"

	"github.com/dhtsim/dhtsim/vanish/shamir"
)

func Example() {
	shares, err := shamir.Split(rand.Reader, []byte("open sesame"), 5, 3)
	if err != nil {
		log.Fatal(err)
	}

	secret, err := shamir.Combine(shares[2:], 3)
	fmt.Printf("%s, %v\n", secret, err)

	_, err = shamir.Combine(shares[3:], 3)
	fmt.Println(err)
	// Output:
	// open sesame, <nil>
	// too few shares: 2 of the 3 needed
}

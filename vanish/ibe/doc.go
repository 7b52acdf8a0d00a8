// Package ibe provides Boneh–Franklin identity-based encryption on BLS12-381, through
// drand/kyber, the library behind drand's timelock encryption.
//
// An [Authority] is a key generation centre. Anyone can encrypt to one of its
// identities, and only the key that it extracts for that identity decrypts. Timed
// release is the same scheme with a time as the identity: the authority is then a time
// server, which publishes each time's key when that time has come.
package ibe

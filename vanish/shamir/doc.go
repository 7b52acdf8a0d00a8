// Package shamir implements Shamir's secret sharing. Any threshold of the shares
// recover the secret, and fewer reveal only its length.
//
// Each byte of the secret is the constant term of its own random polynomial
// over GF(256), and a [Share] holds the polynomials' values at one point. The
// field is libgfshare's: gfcombine reads Y from a file named STEM.NNN, where NNN
// is X in three decimal digits, and gfsplit writes shares in the same format.
//
// Shares are not authenticated. Given a corrupt share, or a lower threshold than
// the secret was split with, [Combine] returns a wrong secret and no error.
// Package vanish authenticates both the shares and the result.
//
// No branch or table index depends on the secret or on a share's Y, except to
// report that two shares with the same X differ.
package shamir

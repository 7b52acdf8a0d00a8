// Package vanish implements self-destructing data. A message is encrypted under a
// random key, and the key is stored only as N shares in a DHT. Once the DHT
// retains fewer than T of them, the message is unreadable,
// unless someone kept copies of the shares.
//
// The package does no I/O. [Seal] returns an [Object] for the recipient and the
// shares for the caller to store. To read the object, fetch what is stored at
// [Object.Locations], add the values to a [Collector] until it has T shares, and
// open it. [SplitKey] and [KeyCollector] do the same for a key alone, when
// something else encrypts the data.
//
// All randomness comes from the caller's reader: crypto/rand.Reader for real
// secrets, a seeded stream in a simulation. The exception is identity-based encryption,
// which always reads crypto/rand. That changes the bytes of shares, but no size or location.
//
// # Construction
//
// The object is Vanish's (L, C, N, T), with the cipher's name and the key's size
// and digest.
//
//	L            32 random bytes, the access key
//	location i   bytes 20i to 20i+19 of HKDF-Expand(SHA-256, L, "vanish 1 locations")
//	MAC key      32 bytes of HKDF-Expand(SHA-256, L, "vanish 1 share mac")
//	share i      the key's Shamir share at x = i+1, then its 16-byte AES-GMAC tag
//	             under the MAC key, with i as a 12-byte big-endian nonce
//	digest       SHA-256("vanish 1 key digest" ‖ L ‖ key)
//	C            a random nonce or IV, then the ciphertext; CBC pads as PKCS #7
//
// A share is 48 bytes under AES-256-GCM and 32 under AES-128-CBC.
//
// # Schemes
//
// The above is [Plain]. Each other [Scheme] extends it.
//
// [SSDD] removes the first 28 bytes from C and splits them together with the key. The
// rest of C is masked with AES-256-CTR, from a zero counter, under
// HKDF(SHA-256, those bytes, no salt, "vanish 1 ciphertext mask"). So the key alone,
// even if guessed, decrypts nothing.
//
// [SafeVanish] pads each share with zeros and encrypts it with AES-256-GCM, to a
// random length of up to 512 bytes. The nonce is the share's index, and the key
// HKDF(SHA-256, X25519(e, R), E ‖ R, "vanish 1 share envelope"), where R is the
// recipient's public key and E, which the object carries, that of an ephemeral e.
//
// [ISS] is SSDD, but splits the key's Boneh–Franklin encryption to the recipient's
// identity in place of the key: a 48-byte point, then twice the key's size.
//
// [FullPP] writes the key as the XOR of a random part and a second part. It splits
// the first encrypted to the recipient's identity, then the second encrypted to the
// release time, then the extract.
//
// # Threat model
//
// Someone without L, such as a storing node, can withhold shares and keep
// copies. Any share that they forge, modify, truncate or move to another
// location is rejected. Under Plain and SSDD, the key is not encrypted:
// T shares of one key yield it, though they are of no use without C.
//
// Someone who holds L, as everyone with the object does, can find and recognise
// the shares. They can recover the key while T are left, or at any later time
// from copies made until then: this is how crawling a DHT defeats Vanish. They
// can also forge shares that [KeyCollector.AddShare] accepts, and so make opening
// fail with [ErrDamaged]. They cannot make it yield another key or plaintext,
// under either cipher, because the recovered key must match the digest. Nor can
// they learn the key from fewer than T shares, except by brute force. Under
// SafeVanish, ISS and FullPP they also need the recipient's private key, which under
// the last two the key generation centre can compute.
//
// The object itself must arrive over an authenticated channel: it is not signed.
// AES-256-GCM detects a changed C. AES-128-CBC does not, and is here only to
// reproduce published experiments.
package vanish

// Package file seals, opens and extends self-destructing files on real DHT nodes.
//
// A sealed file is an age file (https://age-encryption.org/v1). Its key is stored
// only as shares on the nodes, and its header holds the [vanish.Ticket] that locates
// them. Keys come from crypto/rand. Files of any size stream in constant memory.
//
// docs/files-that-vanish.md specifies the format.
package file

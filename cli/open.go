package cli

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/cli/internal/terminal"
	"github.com/dhtsim/dhtsim/vanish/file"
)

// An openOutput is the JSON output of open.
type openOutput struct {
	Out string `json:"out"`
}

func newOpenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "open FILE",
		Short: "Decrypt a sealed file that has not expired",
		Long: `Fetch the shares of a sealed file's key from real DHT nodes, and decrypt it into
a file with mode 0600. - means standard input or output.

If too few shares are left, no node answers, or the file is damaged, open reports
which, writes nothing, and exits with status 1.

` + trustWarning,
		Example: `  dhtsim open letter.vdo --bootstrap 127.0.0.1:7000 --out letter.pdf
  dhtsim open notes.vdo --bootstrap 127.0.0.1:7000 --out - | tar x`,
		Args: requireArgCount(1, 1),
	}
	t := addTransferFlags(cmd, "write the plaintext to `FILE`, which must be new (default FILE without "+sealedSuffix+")")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		defaultOutputPath, hasSuffix := strings.CutSuffix(args[0], sealedSuffix)
		if !hasSuffix {
			defaultOutputPath = ""
		}
		if err := t.resolveArguments(args[0], defaultOutputPath); err != nil {
			return err
		}
		err := t.convertFile(cmd, func(ctx context.Context, dst io.Writer, src *os.File) error {
			if t.outputPath != standardStream {
				return file.Open(ctx, dst, src, t.network)
			}
			return withSeekableInput(src, func(input *io.SectionReader) error { return file.VerifyAndOpen(ctx, dst, input, t.network) })
		})
		switch {
		case err != nil || t.outputPath == standardStream:
			return err
		case *t.asJSON:
			return printJSON(cmd, openOutput{t.outputPath})
		}
		return printText(cmd, "Opened in "+terminal.Sanitize(t.outputPath)+".\n")
	}
	return cmd
}

// withSeekableInput calls use with the unread part of src. If src is not a regular file,
// it is first copied to a temporary file, still encrypted.
func withSeekableInput(src *os.File, use func(*io.SectionReader) error) error {
	if info, err := src.Stat(); err == nil && info.Mode().IsRegular() {
		offset, err := src.Seek(0, io.SeekCurrent)
		if err != nil {
			return err
		}
		return use(io.NewSectionReader(src, offset, info.Size()-offset))
	}
	temporary, err := os.CreateTemp("", "dhtsim-*"+sealedSuffix)
	if err != nil {
		return err
	}
	_ = os.Remove(temporary.Name()) // so that SIGKILL leaves nothing; on Windows it fails until Close
	defer func() {
		_ = temporary.Close()
		_ = os.Remove(temporary.Name())
	}()
	size, err := io.Copy(temporary, src)
	if err != nil {
		return err
	}
	return use(io.NewSectionReader(temporary, 0, size))
}

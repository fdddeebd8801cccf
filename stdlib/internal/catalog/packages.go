// Package catalog lists the packages that cells can import, and defines the
// forms in which the generator hands their contents to package stdlib.
package catalog

// Import paths within this module.
const (
	Module  = "github.com/bezout-lab/bezout"
	Exact   = Module + "/internal/exact"
	Prelude = Module + "/stdlib/prelude"
	Display = Module + "/stdlib/display"
	Support = Module + "/stdlib/internal/generic/support"
)

// Public is the packages of this module that cells can import.
var Public = []string{
	Module + "/solver",
	Module + "/solver/arith",
	Module + "/solver/arith/longsum",
	Module + "/solver/game",
	Module + "/solver/guess",
	Module + "/solver/ntheory",
	Module + "/solver/partizan",
	Module + "/solver/progress",
	Display,
}

// Hidden is the packages of this module that cells use whole but cannot import.
var Hidden = []string{Prelude, Support}

// Omitted gives the reason why each standard package not in Standard is left out.
var Omitted = map[string]string{
	"log/syslog":         "not every platform has it",
	"net/http/pprof":     "it would profile the interpreter",
	"plugin":             "it needs cgo",
	"runtime/cgo":        "it needs cgo",
	"runtime/coverage":   "it needs an instrumented binary",
	"runtime/race":       "it needs an instrumented binary",
	"runtime/trace":      "it would trace the interpreter",
	"testing/cryptotest": "it needs go test",
	"testing/slogtest":   "it needs go test",
	"testing/synctest":   "it needs go test",
	"time/tzdata":        "time zones come from the system",
	"unsafe":             "it is part of the language",
}

// Preferred settles which package a bare name means where several have it.
var Preferred = map[string]string{
	"rand":     "math/rand",
	"scanner":  "text/scanner",
	"template": "text/template",
}

// Standard is the standard packages that cells can import, in order. After a
// change, run go generate in stdlib/internal/stdsym.
var Standard = []string{
	"archive/tar", "archive/zip", "bufio", "bytes", "cmp", "compress/bzip2", "compress/flate",
	"compress/gzip", "compress/lzw", "compress/zlib", "container/heap", "container/list", "container/ring",
	"context", "crypto", "crypto/aes", "crypto/cipher", "crypto/des", "crypto/dsa", "crypto/ecdh",
	"crypto/ecdsa", "crypto/ed25519", "crypto/elliptic", "crypto/fips140", "crypto/hkdf", "crypto/hmac",
	"crypto/hpke", "crypto/md5", "crypto/mlkem", "crypto/mlkem/mlkemtest", "crypto/pbkdf2", "crypto/rand",
	"crypto/rc4", "crypto/rsa", "crypto/sha1", "crypto/sha256", "crypto/sha3", "crypto/sha512",
	"crypto/subtle", "crypto/tls", "crypto/x509", "crypto/x509/pkix", "database/sql", "database/sql/driver",
	"debug/buildinfo", "debug/dwarf", "debug/elf", "debug/gosym", "debug/macho", "debug/pe",
	"debug/plan9obj", "embed", "encoding", "encoding/ascii85", "encoding/asn1", "encoding/base32", "encoding/base64",
	"encoding/binary", "encoding/csv", "encoding/gob", "encoding/hex", "encoding/json", "encoding/pem",
	"encoding/xml", "errors", "expvar", "flag", "fmt", "go/ast", "go/build", "go/build/constraint",
	"go/constant", "go/doc", "go/doc/comment", "go/format", "go/importer", "go/parser", "go/printer",
	"go/scanner", "go/token", "go/types", "go/version", "hash", "hash/adler32", "hash/crc32", "hash/crc64",
	"hash/fnv", "hash/maphash", "html", "html/template", "image", "image/color", "image/color/palette",
	"image/draw", "image/gif", "image/jpeg", "image/png", "index/suffixarray", "io", "io/fs", "io/ioutil",
	"iter", "log", "log/slog", "maps", "math", "math/big", "math/bits", "math/cmplx", "math/rand",
	"math/rand/v2", "mime", "mime/multipart", "mime/quotedprintable", "net", "net/http", "net/http/cgi",
	"net/http/cookiejar", "net/http/fcgi", "net/http/httptest", "net/http/httptrace", "net/http/httputil",
	"net/mail", "net/netip", "net/rpc", "net/rpc/jsonrpc", "net/smtp", "net/textproto", "net/url", "os",
	"os/exec", "os/signal", "os/user", "path", "path/filepath", "reflect", "regexp", "regexp/syntax",
	"runtime", "runtime/debug", "runtime/metrics", "runtime/pprof", "slices", "sort", "strconv", "strings",
	"structs", "sync", "sync/atomic", "syscall", "testing", "testing/fstest", "testing/iotest", "testing/quick",
	"text/scanner", "text/tabwriter", "text/template", "text/template/parse", "time", "unicode",
	"unicode/utf16", "unicode/utf8", "unique", "weak",
}

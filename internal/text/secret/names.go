package secret

import (
	"slices"
	"strings"
)

// class is what a name says about its value.
type class int

const (
	ordinary class = iota
	// perhapsSecret names a secret only if the value looks like one: a cache has keys, and a parser tokens.
	perhapsSecret
	// credential names a secret whatever the value is.
	credential
	authorization
	cookie
)

// endings are tried in order on a name in lower case, without its separators.
var endings = []struct {
	class class
	words []string
}{
	{ordinary, strings.Fields("bypass compass publickey pubkey primarykey foreignkey cachekey hostkey gpgkey " +
		"pagetoken publickeytoken")},
	{authorization, strings.Fields("authorization")},
	{cookie, strings.Fields("cookie cookies")},
	{credential, strings.Fields("password passwd passphrase passcode pass pwd psk secret apikey accesskey secretkey " +
		"privatekey accountkey signingkey encryptionkey masterkey licensekey sharedkey token")},
	{perhapsSecret, strings.Fields("key auth credential credentials creds salt signature sessionid sessid")},
}

// qualifiers may follow the word that counts, as in SECRET_KEY_BASE.
var qualifiers = strings.Fields("base b64 base64 hex data value hash confirmation prod " +
	"production staging dev old new")

func classOf(name string) class {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '_' || r == '-' || r == '.' })
	for len(words) > 1 && slices.Contains(qualifiers, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return ordinary
	}
	joined, last := strings.TrimRight(strings.Join(words, ""), "0123456789"), words[len(words)-1]
	switch {
	case name == "PWD", name == "OLDPWD": // the shell's folders
		return ordinary
	case joined == "token", joined == "sig", last == "pat":
		return perhapsSecret
	case last == "pw":
		return credential
	}
	for _, ending := range endings {
		for _, word := range ending.words {
			if strings.HasSuffix(joined, word) {
				return ending.class
			}
		}
	}
	return ordinary
}

// nameHints are in every name that has a class. They spare most lines the cost of classOf.
var nameHints = strings.Fields("pass pw psk secret key token auth cookie cred salt sig sess _pat")

func isNameByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '-' || c == '.'
}

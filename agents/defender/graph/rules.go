package graph

import "strings"

// An attackRule derives its conclusion from its preconditions, which are listed in the
// order of MulVAL's arcs. Numbers and descriptions are those of MulVAL's default rule
// set, so that node labels, and the tables that refer to them, are interchangeable.
type attackRule struct {
	number                    int
	description               string
	conclusion, preconditions string
}

var attackRules = []attackRule{
	// Network access.
	{5, "multi-hop access", "netAccess(Target, Protocol, Port)", "hacl(Source, Target, Protocol, Port), execCode(Source, _)"},
	{6, "direct network access", "netAccess(Target, Protocol, Port)", "hacl(Source, Target, Protocol, Port), attackerLocated(Source)"},
	{7, "direct on-host access", "netAccess(Host, _, _)", "attackerLocated(Host)"},

	// Exploits.
	{1, "local exploit", "execCode(Host, root)", "vulExists(Host, _, _, localExploit, privEscalation), execCode(Host, _)"},
	{2, "remote exploit of a server program", "execCode(Host, Account)",
		"netAccess(Host, Protocol, Port), networkServiceInfo(Host, Program, Protocol, Port, Account), vulExists(Host, _, Program, remoteExploit, privEscalation)"},
	{3, "remote exploit for a client program", "execCode(Host, Account)",
		"accessMaliciousInput(Host, User, Program), hasAccount(User, Host, Account), vulExists(Host, _, Program, remoteClient, privEscalation)"},
	{22, "Browsing a malicious website", "accessMaliciousInput(Host, User, _)", "attackerLocated(Site), hacl(Host, Site, httpProtocol, httpPort), inCompetent(User)"},
	{23, "Browsing a malicious website", "accessMaliciousInput(Host, User, _)", "attackerLocated(Site), hacl(Host, Site, httpProtocol, httpPort), competent(User)"},
	{24, "Browsing a compromised website", "accessMaliciousInput(Host, User, _)",
		"execCode(Site, _), hacl(Host, Site, httpProtocol, httpPort), isWebServer(Site), inCompetent(User)"},

	// Files.
	{4, "Trojan horse installation", "execCode(Host, root)", "accessFile(Host, write, _)"},
	{10, "execCode implies file access", "accessFile(Host, Mode, File)", "canAccessFile(Host, Account, Mode, File), execCode(Host, Account)"},
	{15, "NFS semantics", "accessFile(Server, Mode, Export)", "accessFile(Client, Mode, Mount), nfsMounted(Client, Mount, Server, Export, Mode)"},
	{16, "NFS semantics", "accessFile(Client, Mode, Mount)", "accessFile(Server, Mode, Export), nfsMounted(Client, Mount, Server, Export, read)"},
	{17, "NFS shell", "accessFile(Server, Mode, Export)",
		"hacl(Client, Server, nfsProtocol, nfsPort), nfsExportInfo(Server, Export, Mode, Client), execCode(Client, _)"},

	// Credentials.
	{0, "When a principal is compromised any machine he has an account on will also be compromised", "execCode(Host, Account)",
		"canAccessHost(Host), hasAccount(User, Host, Account), principalCompromised(User)"},
	{8, "Access a host through executing code on the machine", "canAccessHost(Host)", "execCode(Host, _)"},
	{9, "Access a host through a log-in service", "canAccessHost(Host)", "netAccess(Host, Protocol, Port), logInService(Host, Protocol, Port)"},
	{11, "password sniffing", "principalCompromised(User)", "execCode(Host, root), hasAccount(User, Host, _)"},
	{12, "password sniffing", "principalCompromised(User)", "execCode(Host, Account), hasAccount(User, Host, Account)"},
	{13, "", "logInService(Host, Protocol, Port)", "networkServiceInfo(Host, sshd, Protocol, Port, _)"},
	{14, "", "logInService(Host, Protocol, Port)", "networkServiceInfo(Host, vpnService, Protocol, Port, _)"},
}

// leafRules expand abbreviated input facts. Their conclusions are leaves of the graph.
const leafRules = `
vulExists(Host, ID, Program, Range, Effect) :- vulExists(Host, ID, Program), vulProperty(ID, Range, Effect).
vulExists(Host, ID, Program, Range, Effect) :- dependsOn(Host, Program, Library), vulExists(Host, ID, Library, Range, Effect).
vulExists(Host, _, Program, Range, Effect) :- bugHyp(Host, Program, Range, Effect).
canAccessFile(Host, Account, Mode, File) :- localFileProtection(Host, Account, Mode, File).
`

// derivedPredicates is the set of the predicates of OR nodes.
var derivedPredicates = func() map[string]bool {
	predicates := map[string]bool{}
	for _, rule := range attackRules {
		predicate, _, _ := strings.Cut(rule.conclusion, "(")
		predicates[predicate] = true
	}
	return predicates
}()

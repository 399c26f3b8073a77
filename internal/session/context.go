package session

import "encoding/json"

// ContextKey names one fact about where a command ran.
type ContextKey string

// The keys that shellmem records. Imported records may carry others.
const (
	GitBranch          ContextKey = "git_branch"
	GitWorktree        ContextKey = "git_worktree" // set only in a linked worktree
	AWSProfile         ContextKey = "aws_profile"
	AWSVault           ContextKey = "aws_vault"
	AWSRegion          ContextKey = "aws_region"
	KubeContext        ContextKey = "kube_context"
	KubeNamespace      ContextKey = "kube_namespace"
	GCPProject         ContextKey = "gcp_project"
	GCPConfig          ContextKey = "gcp_config"
	AzureSubscription  ContextKey = "azure_subscription"
	TerraformWorkspace ContextKey = "terraform_workspace"
	DockerContext      ContextKey = "docker_context"
	VaultAddr          ContextKey = "vault_addr"
	PythonEnv          ContextKey = "python_env"
)

// Context is the accounts, clusters and branch in force when a command started.
type Context map[ContextKey]string

// MarshalJSON writes an empty context as {}, so scripts can always index it.
func (c Context) MarshalJSON() ([]byte, error) {
	if c == nil {
		return []byte("{}"), nil
	}
	return json.Marshal(map[ContextKey]string(c))
}

// Package ambient tells which branch, accounts and clusters a command would
// use. It reads listed variables and the tools' own files, and starts no program.
package ambient

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/textfile"
)

// Variables lists, separated by spaces, all of the environment that is looked at.
const Variables = "AWS_PROFILE AWS_DEFAULT_PROFILE AWS_VAULT AWS_REGION AWS_DEFAULT_REGION AWS_CONFIG_FILE KUBECONFIG " +
	"CLOUDSDK_CORE_PROJECT CLOUDSDK_ACTIVE_CONFIG_NAME CLOUDSDK_CONFIG AZURE_CONFIG_DIR TF_WORKSPACE " +
	"DOCKER_CONTEXT DOCKER_CONFIG VAULT_ADDR VIRTUAL_ENV CONDA_DEFAULT_ENV"

// Reader remembers the files that it has parsed. It is not safe for concurrent use.
type Reader struct {
	userDir string
	kube    cache[kubeConfig]
	ini     cache[iniFile]
	azure   cache[azureProfile]
	docker  cache[dockerConfig]
}

// NewReader returns a Reader for the user whose HOME is userDir.
func NewReader(userDir string) *Reader { return &Reader{userDir: userDir} }

// At returns the context of a command that starts in dir with the given environment.
func (r *Reader) At(dir string, getenv func(string) string) session.Context {
	found := session.Context{}
	set := func(key session.ContextKey, values ...string) {
		if value := cmp.Or(values...); value != "" {
			found[key] = value
		}
	}
	// path is a tool's file or folder: where its variable says, else the usual place.
	path := func(variable, usual string) string {
		return absolute(dir, cmp.Or(getenv(variable), filepath.Join(r.userDir, usual)))
	}
	if checkout, ok := project.FindCheckout(dir, r.userDir); ok {
		set(session.GitBranch, checkout.Branch())
		if checkout.Dir != checkout.Root {
			set(session.GitWorktree, checkout.Dir)
		}
	}

	set(session.AWSProfile, getenv("AWS_PROFILE"), getenv("AWS_DEFAULT_PROFILE"))
	set(session.AWSVault, getenv("AWS_VAULT"))
	profile := cmp.Or(found[session.AWSProfile], found[session.AWSVault], "default")
	set(session.AWSRegion, getenv("AWS_REGION"), getenv("AWS_DEFAULT_REGION"), r.awsRegion(path("AWS_CONFIG_FILE", ".aws/config"), profile))

	context, namespace := r.kubeContext(dir, cmp.Or(getenv("KUBECONFIG"), filepath.Join(r.userDir, ".kube/config")))
	set(session.KubeContext, context)
	set(session.KubeNamespace, namespace)

	gcloud := path("CLOUDSDK_CONFIG", ".config/gcloud")
	set(session.GCPConfig, getenv("CLOUDSDK_ACTIVE_CONFIG_NAME"), word(filepath.Join(gcloud, "active_config")))
	set(session.GCPProject, getenv("CLOUDSDK_CORE_PROJECT"), r.gcpProject(gcloud, found[session.GCPConfig]))

	set(session.AzureSubscription, r.azureSubscription(path("AZURE_CONFIG_DIR", ".azure")))
	set(session.DockerContext, getenv("DOCKER_CONTEXT"), r.dockerContext(path("DOCKER_CONFIG", ".docker")))
	set(session.TerraformWorkspace, getenv("TF_WORKSPACE"), word(filepath.Join(dir, ".terraform", "environment")))
	set(session.VaultAddr, getenv("VAULT_ADDR"))
	set(session.PythonEnv, getenv("VIRTUAL_ENV"), getenv("CONDA_DEFAULT_ENV"))
	return found
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// word returns the content of a file that holds one name.
func word(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > 256 {
		return ""
	}
	data, _ := textfile.Read(path)
	return strings.TrimSpace(string(data))
}

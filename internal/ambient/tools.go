package ambient

import (
	"cmp"
	"encoding/json"
	"path/filepath"

	"go.yaml.in/yaml/v4"
	"gopkg.in/ini.v1"
)

// Each type names only the fields that are wanted, so the credentials beside them are not kept.

type kubeConfig struct {
	Current  string `yaml:"current-context"`
	Contexts []struct {
		Name    string
		Context struct{ Namespace string }
	}
}

// kubeContext merges the files as kubectl does: the first to set a value wins.
func (r *Reader) kubeContext(dir, paths string) (context, namespace string) {
	var configs []kubeConfig
	for _, path := range filepath.SplitList(paths) {
		config := r.kube.get(absolute(dir, path), func(data []byte, into *kubeConfig) error { return yaml.Unmarshal(data, into) })
		context, configs = cmp.Or(context, config.Current), append(configs, config)
	}
	for _, config := range configs {
		for _, c := range config.Contexts {
			if c.Name == context {
				return context, c.Context.Namespace
			}
		}
	}
	return context, ""
}

// iniFile maps a section to the value of the one key that is wanted.
type iniFile map[string]string

func (r *Reader) iniValues(path, key string) iniFile {
	return r.ini.get(path, func(data []byte, into *iniFile) error {
		file, err := ini.LoadSources(ini.LoadOptions{AllowNestedValues: true, SkipUnrecognizableLines: true}, data)
		if err != nil {
			return err
		}
		*into = iniFile{}
		for _, section := range file.Sections() {
			(*into)[section.Name()] = section.Key(key).Value()
		}
		return nil
	})
}

func (r *Reader) awsRegion(path, profile string) string {
	regions := r.iniValues(path, "region")
	return cmp.Or(regions["profile "+profile], regions[profile])
}

func (r *Reader) gcpProject(dir, config string) string {
	if config == "" {
		return ""
	}
	return r.iniValues(filepath.Join(dir, "configurations", "config_"+config), "project")["core"]
}

type azureProfile struct {
	Subscriptions []struct {
		Name      string
		IsDefault bool
	}
}

func (r *Reader) azureSubscription(dir string) string {
	for _, s := range r.azure.get(filepath.Join(dir, "azureProfile.json"), fromJSON).Subscriptions {
		if s.IsDefault {
			return s.Name
		}
	}
	return ""
}

type dockerConfig struct{ CurrentContext string }

func (r *Reader) dockerContext(dir string) string {
	return r.docker.get(filepath.Join(dir, "config.json"), fromJSON).CurrentContext
}

func fromJSON[T azureProfile | dockerConfig](data []byte, into *T) error {
	return json.Unmarshal(data, into)
}

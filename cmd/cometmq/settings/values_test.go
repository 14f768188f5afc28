package settings

import (
	"os"
	"slices"
	"testing"
	"time"
)

func TestTheAPIChangesNoPathAddressCommandOrSecret(t *testing.T) {
	v, _ := mustLoad(t, Input{})
	for _, e := range registry {
		_, err := v.Vet(map[string]string{e.Key: e.format(e.fallback(All))})
		if free := e.kind == kindText || e.kind == kindList || e.Secret; free && err == nil {
			t.Errorf("the API may change %s", e.Key)
		} else if e.Live && err != nil {
			t.Errorf("%s refuses its own default: %v", e.Key, err)
		}
	}
	for _, change := range []map[string]string{{"insecure": "true"}, {"trialSizeBytes": "0"}, {"trialSizeBytes": "13"}, {"nothing": "1"}} {
		if _, err := v.Vet(change); err == nil {
			t.Errorf("%v was allowed", change)
		}
	}
}

func TestAnOverrideWinsUntilItIsTakenBack(t *testing.T) {
	v, _ := mustLoad(t, Input{Flags: []string{"trialSizeBytes=5"}})
	var seen []int64
	trialSize.Watch(v, func(size int64) { seen = append(seen, size) })
	v.SetOverrides(map[string]string{"trialSizeBytes": "7", "storePathRootDir": "/elsewhere", "fromANewerRelease": "1"})
	v.SetOverrides(map[string]string{"trialSizeBytes": "7", "trialAge": "2"})
	v.SetOverrides(nil)
	if !slices.Equal(seen, []int64{5, 7, 5}) || DataDir.Get(v) != "./data" {
		t.Fatalf("saw %v, with the data in %s", seen, DataDir.Get(v))
	}
}

func TestReloadChangesOnlyWhatIsSafeAndNothingAfterAnError(t *testing.T) {
	path := writeFile(t, "a.conf", "trialAge=2")
	v, _ := mustLoad(t, Input{File: path})
	v.SetOverrides(map[string]string{"trialSizeBytes": "7"})
	reload := func(text string) (Reloaded, error) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return v.Reload()
	}
	if _, err := reload("trialAge=3\nlogLevel=loud"); err == nil || trialAge.Get(v) != 2*time.Hour {
		t.Fatalf("a bad file gave %v and left %v", err, trialAge.Get(v))
	}
	got, err := reload("brokerName=other\ntrialToken=0123456789\ntrialSizeBytes=9")
	if err != nil || !slices.Equal(got.Changed, []string{"trialAge"}) ||
		!slices.Equal(got.NeedRestart, []string{"brokerName", "trialToken"}) || !slices.Equal(got.Overridden, []string{"trialSizeBytes"}) {
		t.Fatalf("got %+v, %v", got, err)
	}
	if trialAge.Get(v) != time.Hour || BrokerName.Get(v) != "broker-a" || trialSize.Get(v) != 7 {
		t.Fatal(v.Changed())
	}
}

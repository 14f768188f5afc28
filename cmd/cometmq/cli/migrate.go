package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/cometmq/cometmq/migrations/rocketmq"
)

func migrateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "rocketmq DIR",
		Short: "Import a RocketMQ store's topics, groups, filters and accounts",
		Long: "Import a RocketMQ 4.x or 5.x store's topics, groups, filters and accounts into a running server.\n\n" +
			"DIR is the store, its config folder, or a folder that holds store and conf. It is only read.\n" +
			"Messages, offsets and the address lists of plain_acl.yml are not imported. Running it again is safe.",
		Example: "  cometmq migrate rocketmq ~/store --dry-run\n  cometmq migrate rocketmq ~/store --acl /opt/rocketmq/conf/plain_acl.yml",
		Args:    cobra.ExactArgs(1),
	}
	aclPaths := command.Flags().StringArray("acl", nil, "a plain_acl.yml `FILE` to read instead of those in DIR (repeatable)")
	dryRun := command.Flags().Bool("dry-run", false, "report what would be imported, without calling a server")
	return branch("migrate", "Import another broker's topics, groups and accounts", leaf(command, func(r *run) error {
		plan, err := readPlan(r.args[0], *aclPaths)
		if err != nil {
			return err
		}
		stages := r.stagesOf(plan)
		if !*dryRun {
			err = r.putAll(stages)
		}
		report := newImportReport(plan, stages, *dryRun)
		switch {
		case err != nil:
			return fmt.Errorf("stopped after importing %d items: %w", len(report.Imported), err)
		case r.asJSON:
			err = r.printJSON(report)
		default:
			err = report.print(r.out)
		}
		if err == nil && len(report.Refused) > 0 {
			return fmt.Errorf("the server refused %d of the items; the report says why", len(report.Refused))
		}
		return err
	}))
}

func readPlan(dir string, aclPaths []string) (*rocketmq.Plan, error) {
	if info, err := os.Stat(dir); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s is a file; name the store's folder", dir)
	}
	var aclFiles []rocketmq.File
	for _, path := range aclPaths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		aclFiles = append(aclFiles, rocketmq.File{Name: path, Content: content})
	}
	plan, err := rocketmq.Read(os.DirFS(dir), aclFiles...)
	if err != nil {
		return nil, fmt.Errorf("nothing was imported from %s: %w", dir, err)
	}
	return plan, nil
}

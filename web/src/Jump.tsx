import { useState } from "preact/hooks";
import { mayBeMessageId } from "./lib/format";
import { once, useLoad } from "./lib/load";
import { go } from "./lib/router";
import { api } from "./lib/server";
import { closeDialog, Modal } from "./ui/dialog";
import { Icon } from "./ui/Icon";
import { Loaded } from "./ui/states";

interface Match {
  kind: "topic" | "group" | "message";
  name: string;
}

async function findMatches(search: string, signal: AbortSignal): Promise<Match[]> {
  const query = { search: search || undefined, max: 6, signal };
  const [{ topics }, { groups }, message] = await Promise.all([
    api.listTopics(query),
    api.listGroups(query),
    mayBeMessageId(search) ? api.getMessageTrace({ id: search, signal }).catch(() => undefined) : undefined,
  ]);
  return [
    ...(message ? [{ kind: "message" as const, name: search }] : []),
    ...topics.map(({ name }) => ({ kind: "topic" as const, name })),
    ...groups.map(({ name }) => ({ kind: "group" as const, name })),
  ];
}

/** Finds a topic or group by part of its name, or a message by its id. */
export function Jump() {
  const [search, setSearch] = useState("");
  const [chosen, setChosen] = useState(0);
  const matches = useLoad((signal) => findMatches(search, signal), [search], once);
  const found = matches.data ?? [];

  const open = ({ kind, name }: Match) => {
    closeDialog();
    go([`${kind}s`, name]);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const match = found[chosen];
    if (step) setChosen((chosen + step + found.length) % (found.length || 1));
    else if (event.key === "Enter" && match && !matches.outdated) open(match);
    else return;
    event.preventDefault();
  };

  return (
    <Modal label="Jump to" class="palette">
      <div class="search">
        <Icon name="search" />
        <input
          role="combobox"
          aria-label="Topic, group or message id"
          aria-expanded
          aria-controls="matches"
          aria-activedescendant={`match-${chosen}`}
          placeholder="Topic, group or message id"
          spellcheck={false}
          onKeyDown={onKeyDown}
          onInput={(event) => {
            setSearch(event.currentTarget.value.trim());
            setChosen(0);
          }}
        />
      </div>
      <Loaded load={matches}>
        {() => found.length === 0 ? <p class="muted">Nothing matches.</p> : (
          <ul id="matches" role="listbox" aria-label="Matches">
            {found.map((match, index) => (
              <li key={match.kind + match.name} id={`match-${index}`} role="option" aria-selected={index === chosen} onClick={() => open(match)}>
                <span>{match.name}</span> <span class="muted">{match.kind}</span>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Modal>
  );
}

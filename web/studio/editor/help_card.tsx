import type { Entry } from "./api_index.ts";
import "./help_card.css";

/** Shows help, which is Markdown with code spans and with links that lead nowhere from here. */
export function HelpText({ text }: { text: string }) {
  const parts = text.replace(/\[([^\]]*)\]\([^)]*\)/g, "$1").split("`");
  return <>{parts.map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}

export function HelpCard({ entry }: { entry: Entry }) {
  const { property } = entry;
  const options = entry.options?.properties.map(({ name }) => name) ?? [];
  return (
    <div class="help-card">
      <code class="help-card-title">
        <b>{entry.title}</b>
        {entry.signature?.replaceAll("lepida.", "")}
      </code>
      {entry.help && (
        <p>
          <HelpText text={entry.help} />
        </p>
      )}
      <dl>
        {property && <Fact name="Takes" text={property.accepts} />}
        {property?.defaultText && <Fact name="Default" text={`\`${property.defaultText}\``} />}
        {options.length > 0 && <Fact name="Options" text={options.join(", ")} />}
      </dl>
    </div>
  );
}

function Fact({ name, text }: { name: string; text: string }) {
  return (
    <>
      <dt>{name}</dt>
      <dd>
        <HelpText text={text} />
      </dd>
    </>
  );
}

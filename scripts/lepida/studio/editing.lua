-- Carries out the inspector's changes: on the running scene during a drag, and then in the script.
local arguments = require "lepida.studio.arguments"
local data = require "lepida.studio.data"
local errors = require "lepida.errors"
local inspector = require "lepida.studio.inspector"
local lepida = require "lepida"
local scripts = require "lepida.studio.scripts"
local snapshot = require "lepida.studio.snapshot"
local syntax = require "lepida.studio.syntax"
local values = require "lepida.inspect.values"
local write_back = require "lepida.studio.write_back"

local editing = {}

---Previews that the script's text does not have yet.
---@class lepida.studio.Draft
---@field source string that text
---@field path? string with the next two, of an option that is previewed by running a script
---@field script? lepida.studio.Script
---@field steps? lepida.studio.Step[]

---@param studio lepida.Studio
---@param path any[]
---@param given table
---@return lepida.studio.Edit
local function new_edit(studio, path, given)
  local draft, script, steps = studio.draft, studio.script, nil
  if draft and draft.path == table.concat(path, "\0") then
    script, steps = draft.script or script, draft.steps
  elseif draft and draft.path then -- the running script has another option's preview in its text
    editing.revert(studio)
    script = studio.script
  end
  steps = steps or inspector.steps(studio:outline(), path)
  local step, made = steps[#steps], {}
  local edit = { script = script, steps = steps, made = made, is_reset = given.type == "nil" }
  edit.value = data.decode(given, made)
  if edit.is_reset and not step.key then
    edit.value = step.row.item and {} or scripts.default_of(step.row)
    if step.row.schema and step.row.kind ~= "group" then
      edit.value = data.decode({ type = "record", name = step.row.schema }, made)
    end
  end
  if not arguments.is(step.owner) and not snapshot.of(script).paths[step.owner] then
    errors.raise "a callback or the console made it, so it cannot be written into the script"
  end
  return edit
end

---Makes an edit on the running scene, which checks it.
---@param studio lepida.Studio
---@param edit lepida.studio.Edit
local function assign(studio, edit)
  local step = edit.steps[#edit.steps]
  if step.key then
    step.owner[step.row.name][step.key] = edit.value
  else
    step.owner[step.row.name] = edit.value
  end
  studio.draft = studio.draft or { source = edit.script.source }
  if lepida.describe(step.owner).name == "camera" then
    studio.view:reset() -- or else the change would not show
  end
end

---Returns the field's value as the new script must leave it. The edit has been assigned.
---@param edit lepida.studio.Edit
---@return { owner: any, field: string, value: any }
local function intended_change(edit)
  local step = edit.steps[#edit.steps]
  local owner, field = step.owner, step.row.name
  local value = values.capture(owner, field)
  if step.row.fixed then
    value = edit.value
  elseif step.key then
    local item = value[step.key]
    value = {}
    for key, old in pairs(snapshot.of(edit.script).fields[owner][field]) do
      value[key] = old
    end
    if edit.value ~= nil then
      value[step.key] = item
    elseif type(step.key) == "string" then
      value[step.key] = nil
    elseif value[step.key] ~= nil then
      table.remove(value, step.key)
    end
  end
  return { owner = owner, field = field, value = value }
end

---@param studio lepida.Studio
---@param edit lepida.studio.Edit
---@param intended string the text of the snapshot that the new script must have
---@return lepida.studio.Change[]
---@return lepida.studio.Script
local function write_field(studio, edit, intended)
  local is_fixed, cause = edit.steps[#edit.steps].row.fixed, nil
  for i, propose in ipairs(write_back.proposals) do
    local is_last = i == #write_back.proposals
    local changes = not (is_last and is_fixed) and propose(edit)
    if changes then
      local script, err = studio:load(syntax.apply(edit.script.source, changes))
      -- An assignment at the end is right by definition, even if the script is random.
      if script and (is_last or snapshot.text(snapshot.of(script)) == intended) then
        return changes, script
      end
      cause = err and err.message
      studio:discard(script)
    end
  end
  error(cause or "this can only be set where the script makes it", 0)
end

---@param studio lepida.Studio
---@param edit lepida.studio.Edit
---@return lepida.studio.Change[]
---@return lepida.studio.Script
local function write(studio, edit)
  local step = edit.steps[#edit.steps]
  if not arguments.is(step.owner) then
    if not step.row.fixed then
      assign(studio, edit)
    end
    local intended = snapshot.text(snapshot.of(edit.script), intended_change(edit))
    edit.script.scene:step(0) -- some values are refused only now, such as a loop that cannot be
    return write_field(studio, edit, intended)
  end
  local changes = write_back.change_argument(edit)
  local source = syntax.apply(edit.script.source, changes)
  if source == studio.script.source and (studio.draft or {}).path then
    return changes, studio.script
  end
  local script, err = studio:load(source)
  return changes, script or error(err and err.message, 0)
end

---@param edit lepida.studio.Edit
---@return boolean
local function affects_simulation(edit)
  local first = edit.steps[1]
  return lepida.describe(first.owner).name == "particles" and first.row.name ~= "material"
end

---@param studio lepida.Studio
---@param path any[]
---@param given table
function editing.preview(studio, path, given)
  local edit = new_edit(studio, path, given)
  local step = edit.steps[#edit.steps]
  if arguments.is(step.owner) then
    studio:adopt((select(2, write(studio, edit))))
    studio.draft = {
      source = edit.script.source, path = table.concat(path, "\0"), script = edit.script,
      steps = edit.steps,
    }
  elseif not step.row.fixed then
    assign(studio, edit)
    studio.playback:note_edit(affects_simulation(edit))
    studio.view.is_stale = true
  end
end

---@param studio lepida.Studio
function editing.revert(studio)
  if studio.draft then
    studio:run(studio.draft.source, true)
  end
end

---@param studio lepida.Studio
---@param path any[]
---@param given table
---@param source string the editor's text
---@return lepida.studio.Change[]
function editing.commit(studio, path, given, source)
  local err = source ~= studio:source() and studio:run(source)
  local ok, changes, script = pcall(function()
    if err then
      errors.raise "the script has an error; mend that first"
    end
    return write(studio, new_edit(studio, path, given))
  end)
  if not ok then
    local shown = studio.error
    editing.revert(studio)
    studio.error = err and shown or studio.error
    error(changes, 0)
  end
  studio:adopt(script)
  return changes
end

return editing

local support = require "support"

-- Returns the text of a Markdown page without its code blocks.
local function read_prose(page)
  return (("\n" .. support.read(page)):gsub("\n```.-\n```", ""))
end

-- Returns the set of a page's heading anchors, as GitHub generates them.
local function read_anchors(page)
  local anchors = {}
  for heading in read_prose(page):gmatch "\n#+ ([^\n]+)" do
    local slug = heading:lower():gsub("[^%w_ -]", ""):gsub(" ", "-")
    local anchor, duplicates = slug, 0
    while anchors[anchor] do
      duplicates = duplicates + 1
      anchor = slug .. "-" .. duplicates
    end
    anchors[anchor] = true
  end
  return anchors
end

local function resolves(page, link)
  local path, anchor = link:match "^([^#]*)#?(.*)"
  local target = path == "" and page or page:gsub("[^/]*$", "") .. path
  local file = io.open(target)
  return file and file:close() and (anchor == "" or read_anchors(target)[anchor])
end

describe("every relative link and anchor resolves in", function()
  for page in select(2, support.shell "ls *.md; find docs -name '*.md'"):gmatch "[^\n]+" do
    it(page, function()
      local broken = {}
      for link in read_prose(page):gsub("`[^`\n]*`", ""):gmatch "%]%((.-)%)" do
        if not link:find "^%a+:" and not resolves(page, link) then
          table.insert(broken, link)
        end
      end
      assert.same({}, broken)
    end)
  end
end)

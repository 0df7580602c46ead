local support = require "support"

it("random API calls never crash, leak memory, or change state when they fail", function()
  local folder = support.folder()
  local stats = require "api_fuzz.driver" { seed = 1, calls = 10000, folder = folder.path }
  assert.same({}, stats.failures)
  -- The test is meaningless unless some calls succeed.
  for _, name in ipairs { "field=", "item=", "close", "scene:seek", "particles:emit", "object" } do
    assert.is_true(stats.passed[name] > 5, name)
  end
end)

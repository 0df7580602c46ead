-- A seeded generator that leaves `math.random` alone. Park and Miller, "Random number generators:
-- good ones are hard to find" (1988), with their later multiplier.
local lepida = require "lepida"

local MODULUS = 0x7fffffff

---Call it with two numbers for a random one between them, or with none for one from 0 to 1.
---@class lepida.plants.Random
---@field private state integer
---@overload fun(low?: number, high?: number): number
local Random = {}
Random.__index = Random

---Returns a * b % MODULUS, in two halves, so that no product exceeds a double's 53 bits.
---@param a integer
---@param b integer
---@return integer
local function multiply(a, b)
  local high, low = math.floor(a / 0x10000), a % 0x10000
  return (high * b % MODULUS * 0x10000 + low * b) % MODULUS
end

---@param seed integer
---@return lepida.plants.Random
function Random.new(seed)
  -- Squaring separates the sequences of consecutive seeds.
  local state = seed % MODULUS
  for _ = 1, 3 do
    state = (state + 40503) % MODULUS
    state = multiply(state, state + 69069)
  end
  return setmetatable({ state = state % (MODULUS - 1) + 1 }, Random --[[@as table]])
end

function Random:__call(low, high)
  self.state = self.state * 48271 % MODULUS
  local fraction = self.state / MODULUS
  return low and low + (high - low) * fraction or fraction
end

---Returns a generator for one part, so that how many numbers it draws affects no other part.
---@return lepida.plants.Random
function Random:fork()
  self()
  return Random.new(self.state)
end

---Returns a number from `-limit` to `limit`, most often near 0.
---@param limit number
---@return number
function Random:spread(limit)
  return (self() - self()) * limit
end

---@param limit number of each component
---@return lepida.Vector
function Random:vector(limit)
  return lepida.vec3(self(-limit, limit), self(-limit, limit), self(-limit, limit))
end

---@generic T
---@param list T[]
---@return T
function Random:pick(list)
  return list[math.floor(self() * #list) + 1]
end

return Random

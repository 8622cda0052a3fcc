"""A three-player Crazy Eights match through PettingZoo, each seat choosing among its legal actions."""

from eights.envs import crazy_eights_v0

env = crazy_eights_v0.env(players=3)
env.reset(seed=1)
for seat, agent in enumerate(env.possible_agents):
    env.action_space(agent).seed(seat)

returns = dict.fromkeys(env.possible_agents, 0.0)
for agent in env.agent_iter():
    observation, reward, terminated, truncated, info = env.last()
    returns[agent] += reward
    if terminated or truncated:
        env.step(None)
    else:
        # Your policy goes here. It reads observation["observation"], and must respect the mask.
        env.step(env.action_space(agent).sample(observation["action_mask"]))
env.close()

for agent, score in zip(env.possible_agents, env.unwrapped.game.scores, strict=True):
    print(f"{agent}: {score} points, reward {returns[agent]:+.1f}")
